"""The English that binding knows. A word in none of these sets ends the search for a subject."""

from claimground.facts.subjects import phases


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the")
COPULAS = _words("is are be was 's remains equals")
POSSESSION = _words("has have having with possesses")
VERBS = COPULAS | _words(
    """has have possesses weighs weigh comes come works gives give yields put puts place places
    lists clocks sits lies stands measures lasts last lives decays decay exhibits shows features
    carries crystallizes crystallises crystallize crystallise adopts adopt belongs melts boils
    represents corresponds denotes encodes describes read reads becomes get obtain find finds"""
)
EQUALS = _words("= ≈ ≡")
OPERATORS = _words("+ - – × * / ÷ · x ^ √ ln log")
PREPOSITIONS = _words(
    "of for from to into than by with in on as at like unlike versus vs after before without within"
)
HEDGES = _words(
    """about around approximately approx approx. roughly nearly almost some circa ca ca. ~ ≈ exactly
    precisely just only merely"""
)
# Ways to find a value. "Experiment gives ..." has the subject that "PBE gives ..." had.
FRAMES = _words(
    """pbe pbesol pbe0 gga lda dft hse hse06 gw g0w0 b3lyp r2scan r^2scan scan mbj dft+u gga+u pbe+u
    experiment experiments experimental experimentally expt measured measurement measurements
    computed theory theoretical calculations"""
)
EXPRESSING = _words("represented expressed given defined described denoted encoded shown")

# Words that may stand between a subject, its property and the value without changing the claim.
LINKS = (
    ARTICLES | VERBS | POSSESSION | EQUALS | HEDGES | FRAMES | EXPRESSING
    | _words(
        """of for as to at in out by , : - – — → ~ < > ≤ ≥ " ' ! … · ° 298 close near mere over
        under above below less more than least most up order heavier lighter magnitude turns figure
        observed smaller larger wider narrower higher lower small large wide narrow shorter longer
        greater little bit somewhat between somewhere whopping staggering also therefore thus hence
        then so now still simply actually indeed really instead again typically usually commonly
        often generally ideally nominally formally officially currently itself own well far much
        alone here too however though meanwhile similarly likewise respectively can could may might
        should will would must been being equal written listed reported quoted known fixed
        calculated found determined drawn taken cited assigned value values numerical numerically
        number string strings notation representation code correct right true actual exact precise
        approximate accepted standard recommended official current modern known overall full
        complete final total net resulting corresponding chemical molecular condensed structural
        ideal idealized idealised simplified canonical isomeric physical radioactive nuclear average
        following follows units si cgs codata iupac pure anhydrous neutral free base solid liquid
        gaseous gas metal elemental crystalline molecule molecules atom atoms mole one single each
        per unit ion anion cation use write called named termed traditionally rest i.e e.g namely
        viz which whose that we you i my does today believe think answer result estimate best bulk
        ground state ground-state phase room temperature room-temperature ambient conditions direct
        indirect range modest molar vacuum permanent optical gas-phase plain"""
    )
    | {"free acid", "free base"}
    | phases.ADJECTIVES - {"low", "high", "amorphous"}
)  # fmt: skip

PRONOUNS = _words("it its it's this")
PLURAL_PRONOUNS = _words("they their both these those either all")
# "The drug has ..." points back as a pronoun does.
STAND_INS = _words(
    """compound molecule drug substance chemical mineral isotope nuclide radionuclide radioisotope
    constant material medication agent structure element"""
)
# Words that turn the talk from a named thing to a relative of it.
SHIFTS = _words(
    """metabolite metabolites salt salts derivative derivatives product products intermediate analog
    analogue analogs analogues precursor impurity isomer isomers fragment fragments daughter parent
    hydrate dimer trimer polymer monomer complex sample unknown solution mixture air ester prodrug
    conjugate radical residue group groups ring core chain moiety backbone scaffold linker
    substituent adduct oxide reactant reactants reagent repeat portion part contribution
    contributions homolog homologue byproduct peak loss difference other another former latter"""
)
# The same for a property that only whole substances have, whose groups and rings are its own.
OTHER_THINGS = (SHIFTS - _words("group groups ring chain backbone difference air")) | _words(
    "alloy alloys film films glass glasses nanoparticles nanowires dots others relatives"
)
# A named thing's relatives, which the next "it" may mean.
KIN = _words(
    """metabolite salt derivative product intermediate analog analogue precursor isomer daughter
    parent hydrate dimer prodrug oxide relative cousin homolog homologue"""
)
# Verbs after which the talk is of what a substance turns into, or is mixed with.
CHANGES = _words(
    """burns decays breaks metabolised metabolized reacts react converts converted transforms turns
    becomes decomposes oxidizes oxidises oxidized oxidised reduced produces yields doped alloyed
    mixed replaced replacing substituting unlike like than compared versus vs"""
)
# "Dissolved in water, it ..." is no longer the plain substance, as "Found in tea, it ..." is.
TREATMENTS = _words(
    """heated cooled compressed dissolved mixed loaded surrounded bound doped alloyed diluted
    blended combined confined strained sintered hydrated dried treated"""
)
# "Adopts a layered structure" brings in no second substance.
ASPECTS = _words(
    """structure system lattice form phase shape geometry arrangement symmetry cell type class
    crystal network framework character pair value"""
)
PARTS = _words("bond bonds each contributes adds")
# Prepositions that open a sentence on its subject: "In ammonia ...", "For silicon ...".
SETTINGS = _words("in for")
FRONTED = _words("with at because given due despite owing thanks having")
ENDINGS = _words(". , ; ) = ≈ — ! or ✓")
# A heading or a header with one of these leaves the subject and the property as they were.
GENERIC = _words(
    """properties property facts fact data details detail information info overview summary identity
    identifiers identification chemistry chemical physical physicochemical structure structural
    basic basics key quick glance numbers characteristics specifications profile description
    crystallography nuclear decay radioactivity answer result results value values si codata total
    step calculation calculate solution conclusion reference composition molecular final approx
    approximate uses yes no notes introduction background about magnitude numerical"""
)
NAME_LABELS = _words(
    """name compound drug molecule substance chemical mineral isotope nuclide radionuclide
    radioisotope constant quantity material species particle subject id symbol inn generic
    product meaning"""
)
# What may follow a value that has no unit, or a formula, without making it an adjective.
FOLLOWERS = VERBS | _words(
    """and or but so while whereas which with for as at in to respectively because since when if
    vs versus according based per rather not by from , . ; : ) ] ( [ ! ? " ' — – - … = ≈ # ·"""
)
# Adjectives that leave a constant the constant that it was.
PRAISE = _words(
    """famous fundamental universal dimensionless so-called well-known important familiar usual
    tiny small huge enormous large related associated free bare classical us"""
)
APPOSITION = _words("( [ , — – - also known as called i.e e.g ideally the")
PREDICATES = VERBS | _words("with having")
PHRASE_STARTS = PREPOSITIONS | VERBS | _words("the called named and")
# Verbs after which "with a ..." still describes the one that does it.
OF_ITSELF = _words(
    """decays decay decaying emits undergoes beta-decays alpha-decays crystallizes crystallises
    adopts has belongs"""
)
DERIVATIONS = _words(
    """difference ratio sum product times half third thirds quarter quarters twice double multiple
    square root fraction percent change minus plus"""
)
COUNTS = _words("two three four five six seven eight nine ten")
THRESHOLDS = _words(
    """threshold limit cutoff cut-off rule mark guideline criterion higher lower heavier lighter
    longer shorter less more larger smaller wider narrower greater denser too above below per
    apiece"""
)
CLAUSE_OPENERS = _words(
    "and but while whereas although though because since yet ; when where as if"
)
NEGATIONS = _words(
    "not no never neither nor isn't aren't wasn't doesn't don't can't cannot couldn't rather ≠"
)
NO_ADJECTIVES = PREPOSITIONS | SHIFTS | NEGATIONS | VERBS
