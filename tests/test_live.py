import json
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from itertools import pairwise
from urllib.parse import parse_qsl

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stand_in import (
    ACCOUNT,
    KEY,
    SERVICES,
    Reply,
    StandIn,
    compound,
    fault,
    material,
    structure,
    throttling,
)

from claimground import Verifier
from claimground.errors import InputError
from claimground.facts.sources.live import live_sources, pace

FORMULA = "The formula of zorvatinib is C13H11FN2O."
OTHER_FORMULA = "The formula of quelafenac is C9H9ClO2."
GROUP = "The space group of HfOs2Te5 is Pnma."
GAP = "The band gap of HfOs2Te5 is 1.2 eV."
ENERGY = "The formation energy of HfOs2Te5 is -2.0 eV/atom."
HALF_LIFE = "The half-life of cobalt-99 is 41 s."
NEEDING = dict(zip(SERVICES, (FORMULA, GROUP, GAP, HALF_LIFE), strict=True))
EVERYTHING = "\n\n".join(NEEDING.values())


class Clock:
    """Time that passes only by sleeping, and at once."""

    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pace, "time", Clock())
    return pace.time


@pytest.fixture(autouse=True)
def server(home, clock, monkeypatch):
    """Used by every test here, so that none can reach a real service."""
    with StandIn() as stand_in:
        for name, value in stand_in.environment().items():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture
def arrivals(server, clock):
    times = []
    server.before_reply = lambda _: times.append(clock.now)
    return times


def claim_in(text, live=True):
    return Verifier(live=live).check(text).claims[-1]


def outcome(text):
    claim = claim_in(text)
    return claim.cause or claim.correction or claim.verdict


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (FORMULA, "supported"),
        ("The formula of zorvatinib is C13H12FN2O.", "C13H11FN2O"),
        ("Quelafenac has a molar mass of 194.6 g/mol.", "184.6 g/mol"),
        ("Zorvatinib has a higher molar mass than quelafenac.", "supported"),
        ("The CAS number of zorvatinib is 9876543-21-5.", "supported"),
        ("The CAS number of zorvatinib is 9876543-21-0.", "9876543-21-5"),
        ("The formula of blorvatinib is C13H11FN2O.", "not_found"),
        (GROUP, "supported"),
        ("The space group of HfOs2Te5 is P21/c.", "supported"),
        ("The space group of HfOs2Te5 is Ia-3d.", "contradicted"),  # retracted
        ("The space group of HfOs2Te5 is F-43m.", "contradicted"),  # other proportions
        ("The space group of monoclinic HfOs2Te5 is Pnma.", "P21/c"),
        ("The space group of zorvanite is P21/c.", "supported"),
        ("The space group of zorvanite is F-43m.", "P21/c"),  # named only in a title
        ("The space group of HfOs3Te7 is Pnma.", "not_found"),
        (GAP, "supported"),
        ("The measured band gap of HfOs2Te5 is 2.1 eV.", "ambiguous"),
        ("The PBE band gap of HfOs2Te5 is 5.5 eV.", "1.2 eV"),  # of a hypothetical structure
        ("Zorvanite (HfOs2Te5) has a PBE band gap of 1.2 eV.", "2.9 eV"),
        (ENERGY, "supported"),
        ("The formation energy of HfOs2Te5 is -2.6 eV/atom.", "supported"),
        ("The PBE formation energy of HfOs2Te5 is -2.6 eV/atom.", "-2.0 eV/atom"),
        (HALF_LIFE, "supported"),
        ("The half-life of cobalt-99 is 410 s.", "41.0 s"),
        ("The half-life of cobalt-98 is 410 s.", "not_found"),  # only a bound
        ("The half-life of cobalt-97 is 410 s.", "not_found"),
        ("The half-life of cobalt-99m is 410 s.", "not_found"),
    ],
)
def test_verdicts(text, expected):
    assert outcome(text) == expected


def test_a_verdict_cites_its_record():
    claims = Verifier(live=True).check(EVERYTHING).claims
    assert {claim.tier for claim in claims} == {"live"}
    assert [(claim.evidence[0].source, claim.evidence[0].record) for claim in claims] == [
        ("PubChem", "CID 901 (Zorvatinib)"),
        ("COD", "11 and 1 more"),
        ("Materials Project 2026.01.01", "mp-26 (space group 62)"),
        ("IAEA LiveChart", "Co-99"),
    ]


def test_an_id_too_new_for_a_number_keeps_its_letters(server):
    server.materials = [material("aazzzzzz", "HfOs2Te5", 62, 1.2, 0.0, {"r2SCAN": -2.0})]
    assert claim_in(ENERGY).evidence[0].record.startswith("mp-aazzzzzz ")


def test_fields_may_be_null_or_missing(server):
    server.materials.append({"material_id": "mp-aaaaaacc", "formula_pretty": "HfOs2Te5"})
    server.materials[1] |= {"band_gap": None, "energy_above_hull": None, "symmetry": None}
    assert outcome(GAP) == outcome(ENERGY) == "supported"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([compound(1, "A", "CH4O", "CO"), compound(2, "B", "C13H11FN2O", None)], "supported"),
        ([compound(1, "A", "C13H28", "C" * 13), compound(2, "B", "C14H30", None)], "ambiguous"),
        ([compound(1, "Salt", "C13H12ClFN2O", "Nc1ccccc1C(=O)Nc1ccc(F)cc1.Cl")], "supported"),
        ([{"CID": 1}], "not_found"),
        ([compound(1, "Labelled", "C13H12O", "[2H]OC(c1ccccc1)c1ccccc1")], "not_found"),
        ([compound(1, "Lopsided", "C7H5CaO2+", "[O-]C(=O)c1ccccc1.[Ca+2]", 1)], "not_found"),
    ],
)
def test_doubtful_rows_of_pubchem_correct_nothing(server, rows, expected):
    server.compounds["zorvatinib"] = rows
    assert outcome(FORMULA) == expected


@pytest.mark.parametrize("name", ["zorvanite", "zorvimumab", "polyzorvene"])
def test_pubchem_is_not_believed_on_what_has_no_one_structure(server, name):
    server.compounds[name] = server.compounds["quelafenac"]
    assert outcome(f"The formula of {name} is C9H10O2.") == "not_found"


def test_a_phase_under_pressure_does_not_correct_the_everyday_one(server):
    server.structures = [structure(5, "Hf Os3 Te7", "P m -3 m", 221, cellpressure="9000000")]
    assert outcome("The space group of HfOs3Te7 is Pnma.") == "not_found"


def test_every_page_of_cod_is_read(server):
    server.structures[:0] = [structure(100 + n, "Hf Os2 Te5", "P 1", 1) for n in range(205)]
    assert outcome(GROUP) == "supported"
    assert [each.fields["page_offset"] for each in server.requests] == ["0", "100", "200"]


def test_every_page_of_the_materials_project_is_read(server):
    server.most_rows = 1
    assert outcome("The r2SCAN formation energy of HfOs2Te5 is -2.6 eV/atom.") == "supported"
    assert [each.fields.get("_skip") for each in server.requests] == [*"012012", None]


# What is sent


def test_nothing_is_sent_without_live(server, run):
    for command in ("check", "fix"):
        assert run(command, stdin=EVERYTHING).returncode == 0
    assert run("lookup", "zorvatinib").returncode == 1
    assert run("refs", "freeze").returncode == 0
    assert server.requests == []


def test_nothing_is_sent_on_what_the_pack_settles(server):
    text = "The formula of aspirin is C9H9O4. The half-life of cobalt-60 is 5.27 years."
    assert len(Verifier(live=True).check(text).checked) == 2
    assert server.requests == []


def test_only_subjects_are_sent(server):
    Verifier(live=True).check(f"Our secret lead failed.\n\n{EVERYTHING}")
    sent = str([(each.path, each.fields) for each in server.requests])
    assert "zorvatinib" in sent
    assert not any(part in sent for part in ("secret", "C13H11FN2O", "Pnma"))


def test_without_a_key_the_materials_project_is_not_asked(server, monkeypatch):
    monkeypatch.delenv("MP_API_KEY")
    assert outcome(GAP) == "not_found"
    assert server.requests == []


def test_a_name_stays_text(server):
    name = "zorv/../x?y=1&name=aspirin#z+%41"
    verifier = Verifier(live=True)
    verifier.lookup(name, kind="formula")
    verifier.lookup(name, kind="space_group")
    (posted,), (searched,) = server.sent_to("pubchem"), server.sent_to("cod")
    assert (posted.method, posted.fields) == ("POST", {"name": name})
    assert (searched.path, searched.fields) == ("result", {"text": name, "format": "json"})


def test_any_name_reaches_an_injected_transport_unchanged():
    sent = []

    def handle(request):
        sent.append(request)
        return httpx.Response(404, json=fault("NotFound", "No CID found"))

    pubchem = live_sources(httpx.MockTransport(handle))[0]

    @given(st.text("aé中/?#&=%+;.\\\"'", min_size=1))
    def check(tail):
        name = f"zorv{len(sent)}-{tail}"
        assert pubchem.compounds(name) == ()
        assert parse_qsl(sent[-1].content.decode()) == [("name", name)]
        assert sent[-1].url == sent[0].url

    check()


def test_the_key_goes_to_its_service_and_is_kept_nowhere(server, home, run, caplog):
    with caplog.at_level(logging.DEBUG):
        report = Verifier(live=True).check(f"{EVERYTHING}\n\n{ENERGY}")
    assert run("refs", "freeze").returncode == 0
    kept = str(report.to_dict()) + "".join(path.read_text() for path in home.rglob("*.json"))
    assert "mp-26" in kept and "materials/summary" in caplog.text
    assert KEY not in kept + caplog.text and ACCOUNT not in kept
    assert {each.service for each in server.requests if KEY in str(each)} == {"mp"}


def test_a_refused_key_is_not_shown_or_tried_again(server, run):
    done = run("check", "--live", "-f", "json", stdin=f"{GAP} {ENERGY}", env={"MP_API_KEY": "oops"})
    assert done.returncode == 3 and "HTTP 401" in done.stdout
    assert "oops" not in done.stdout + done.stderr
    assert len(server.requests) == 1


def test_a_malformed_key_is_named_but_not_shown(monkeypatch):
    monkeypatch.setenv("MP_API_KEY", "first\nsecond")
    with pytest.raises(InputError, match=r"^MP_API_KEY holds characters that no key has$"):
        Verifier(live=True)


def test_a_redirect_is_not_followed(server):
    server.scripted["mp"] = [Reply(302, "", {"Location": f"{server.url}/cod/result?text=x"})]
    assert outcome(GAP) == "unavailable"
    assert len(server.requests) == 1


# Once, and at once


def test_a_subject_is_asked_for_once(server):
    text = f"{FORMULA} Zorvatinib has a molar mass of 230.2 g/mol.\n\n{GAP} {ENERGY} {GAP}"
    verifier = Verifier(live=True)
    with ThreadPoolExecutor(4) as pool:
        assert [report.trust for report in pool.map(verifier.check, [text] * 4)] == [1.0] * 4
    routes = sorted(each.path.split("/property")[0] for each in server.requests)
    assert routes == ["compound/name", "heartbeat", "materials/summary/", "materials/thermo/"]


def test_subjects_are_asked_for_together(server):
    both = threading.Barrier(2)
    server.before_reply = lambda _: both.wait(timeout=30)
    assert len(Verifier(live=True).check(f"{FORMULA} {OTHER_FORMULA}").checked) == 2
    assert not both.broken


def test_the_cache_serves_a_later_run(server, run):
    text = f"{EVERYTHING}\n\nThe formula of blorvatinib is C9H8O4."
    first, asked = Verifier(live=True).check(text), len(server.requests)
    assert json.loads(run("check", "--live", "-f", "json", stdin=text).stdout) == first.to_dict()
    assert len(server.requests) == asked


@pytest.mark.parametrize(
    ("days", "asked_again"), [(6, []), (8, ["blorvatinib"]), (91, ["blorvatinib", "zorvatinib"])]
)
def test_an_absence_expires_before_an_answer(server, monkeypatch, days, asked_again):
    text = f"{FORMULA} The formula of blorvatinib is C9H8O4."
    claim_in(text)
    later = time.time() + days * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    claim_in(text)
    assert sorted(each.fields["name"] for each in server.requests[2:]) == asked_again


@pytest.mark.parametrize("damage", ["", "[1", "null", '[1e18, {"answer": [{}]}]'])
def test_a_damaged_cache_is_fetched_again(server, home, damage):
    claim_in(FORMULA)
    (entry,) = home.rglob("*.json")
    entry.write_text(damage)
    assert outcome(FORMULA) == "supported"
    assert len(server.requests) == 2


def test_a_cache_that_cannot_be_written_is_done_without(home):
    home.mkdir()
    (home / "cache").write_text("a file in the way")
    assert outcome(FORMULA) == "supported"


# Limits


@pytest.mark.parametrize(
    ("template", "most", "seconds"),
    [
        ("The formula of blorv{0}tinib is C9H8O4.", 5, 1),
        ("The space group of blorv{0}nite is Pnma.", 7, 10),
        ("The band gap of HfOs{1}Te29 is 1.2 eV.", 1000 / 60, 1),
    ],
)
def test_all_verifiers_together_keep_to_a_rate_limit(arrivals, template, most, seconds):
    for number, letter in enumerate("abcdefghijklmnopqr", 2):
        assert outcome(template.format(letter, number)) == "not_found"
    assert max(sum(0 <= at - start <= seconds for at in arrivals) for start in arrivals) <= most


@pytest.mark.parametrize("service", SERVICES)
def test_retry_after_is_sat_out(server, arrivals, service):
    server.scripted[service] = [Reply(429, "", {"Retry-After": "20"})]
    assert outcome(NEEDING[service]) == "supported"
    assert arrivals[1] - arrivals[0] == 20


def test_retry_after_may_be_a_date(server, arrivals):
    later = formatdate(time.time() + 3600, usegmt=True)
    server.scripted["pubchem"] = [Reply(503, "", {"Retry-After": later})]
    assert "asks for a pause" in claim_in(FORMULA).reason
    assert arrivals == [0]


@pytest.mark.parametrize("header", ["soon", "nan", "-5"])
def test_retries_back_off_where_retry_after_says_nothing(server, arrivals, header):
    server.scripted["pubchem"] = [Reply(503, "<html>Busy</html>", {"Retry-After": header})] * 2
    assert outcome(FORMULA) == "supported"
    assert [later - earlier for earlier, later in pairwise(arrivals)] == [0.5, 1]


def test_pubchem_is_asked_more_slowly_when_it_turns_red(server, arrivals):
    server.scripted["pubchem"] = [Reply(404, fault("NotFound", ""), throttling("Red", 80))]
    assert [outcome(FORMULA), outcome(OTHER_FORMULA)] == ["not_found", "supported"]
    assert arrivals == [0, 3]


def test_pubchem_is_left_alone_while_it_blocks(server, clock):
    headers = {**throttling("Black", 150), "Retry-After": "30"}
    server.scripted["pubchem"] = [Reply(503, fault("ServerBusy", "Too many requests"), headers)]
    assert outcome(FORMULA) == outcome(OTHER_FORMULA) == "unavailable"
    assert len(server.requests) == 1
    clock.sleep(301)
    assert outcome(FORMULA) == "supported"


# Failures


@pytest.mark.parametrize("service", SERVICES)
@pytest.mark.parametrize(
    "reply",
    [
        Reply(0),
        Reply(500, "Internal Server Error"),
        Reply(403, "<html>Forbidden</html>"),
        Reply(404, "<html>Not Found</html>"),
        Reply(200, "<html>Are you a robot?</html>"),
        Reply(200, ""),
        Reply(200, "6\n"),
        Reply(200, fault("ServerError", "Out of memory")),
        Reply(200, {"data": {}, "meta": {"total_doc": 0, "more_data_available": False}}),
        Reply(200, {"data": [], "meta": {"total_doc": 3, "more_data_available": True}}),
    ],
)
def test_a_failure_is_no_verdict_and_is_not_remembered(server, clock, monkeypatch, service, reply):
    if service == "cod":
        monkeypatch.delenv("MP_API_KEY")  # or the next source would answer
    server.scripted[service] = [reply] * 3
    verifier = Verifier(live=True)
    (claim,) = verifier.check(NEEDING[service]).claims
    assert (claim.verdict, claim.cause) == ("unchecked", "unavailable")
    server.scripted.clear()
    clock.sleep(61)
    assert verifier.check(NEEDING[service]).trust == 1


def test_a_source_that_times_out_is_not_waited_for_again():
    sent = []

    def handle(request):
        sent.append(request)
        raise httpx.ReadTimeout("timed out")

    verifier = Verifier(sources=live_sources(httpx.MockTransport(handle)))
    claims = [verifier.check(text).claims[0] for text in (FORMULA, OTHER_FORMULA)]
    assert [claim.cause for claim in claims] == ["unavailable"] * 2
    assert len(sent) == 1


def test_the_next_source_answers_for_one_that_is_down(server):
    server.scripted["cod"] = [Reply(403)]
    assert claim_in(GROUP).evidence[0].source.startswith("Materials Project")


@pytest.mark.parametrize(
    ("variable", "value", "reason"),
    [
        ("CLAIMGROUND_PUBCHEM_URL", "not a url", "is not an HTTP URL"),
        ("SSL_CERT_FILE", "no-such-file.pem", "proxy or certificate settings"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, variable, value, reason):
    monkeypatch.setenv(variable, value)
    assert reason in claim_in(FORMULA).reason


def test_an_outage_gives_status_3_and_costs_a_batch_one_wait(server, run, tmp_path):
    server.scripted["pubchem"] = [Reply(503)] * 9
    rows = [FORMULA, OTHER_FORMULA, "The formula of aspirin is C9H8O4."]
    (tmp_path / "rows.jsonl").write_text("".join(f'{{"answer": "{row}"}}\n' for row in rows))
    done = run("check", "rows.jsonl", "--live", "-f", "jsonl")
    claims = [json.loads(line)["claims"][0] for line in done.stdout.splitlines()]
    assert [claim["cause"] for claim in claims] == ["unavailable", "unavailable", None]
    assert (done.returncode, len(server.requests)) == (3, 3)


def test_fix_repairs_from_a_live_source_and_leaves_the_rest(server, run):
    server.scripted["iaea"] = [Reply(403)]
    done = run("fix", "--live", stdin=f"{FORMULA.replace('H11', 'H12')} {HALF_LIFE}")
    assert (done.returncode, done.stdout) == (3, f"{FORMULA} {HALF_LIFE}")


# refs test and refs freeze


def test_refs_test_probes_each_source(run):
    done = run("refs", "test", "-f", "json")
    rows = {row["source"]: row for row in json.loads(done.stdout)}
    assert done.returncode == 0
    assert [row["status"] for row in rows.values()][:4] == ["ok"] * 4
    assert "mp-643" in rows["Materials Project"]["detail"]
    assert list(rows)[4:] == ["OPSIN", "GFN2-xTB", "B3LYP/def2-TZVP"]


def test_refs_test_tells_down_from_wrong_and_from_skipped(server, run):
    server.scripted["cod"] = [Reply(403)]
    server.compounds["caffeine"] = server.compounds["quelafenac"]
    done = run("refs", "test", env={"MP_API_KEY": ""})
    pubchem, cod, materials, iaea, *_ = done.stdout.splitlines()
    assert done.returncode == 3
    assert "unavailable" in pubchem and "not with the value" in pubchem
    assert "unavailable" in cod and "HTTP 403" in cod
    assert "skipped" in materials and "MP_API_KEY" in materials
    assert " ok " in iaea


def test_a_frozen_run_repeats_offline_on_another_machine(server, home, run, tmp_path, monkeypatch):
    text = "\n\n".join(
        [
            EVERYTHING,
            "The space group of HfOs2Te5 is Ia-3d.",
            "Quelafenac has a molar mass of 194.6 g/mol.",
            "Zorvanite (HfOs2Te5) has a PBE band gap of 1.2 eV.",
            "The formula of blorvatinib is C9H8O4.",
        ]
    )
    live, asked = Verifier(live=True).fix(text), len(server.requests)
    assert claim_in(FORMULA, live=False).cause == "not_found"  # the cache alone is not used
    frozen = json.loads(run("refs", "freeze", "-f", "json").stdout)
    (tmp_path / "other").mkdir()
    (home / "frozen.json").rename(tmp_path / "other" / "frozen.json")
    monkeypatch.setenv("CLAIMGROUND_HOME", str(tmp_path / "other"))
    monkeypatch.delenv("MP_API_KEY")
    offline = Verifier().fix(text)
    assert (offline.claims, offline.repaired) == (live.claims, live.repaired)
    assert offline.references["PubChem (frozen)"] == frozen["hash"]
    assert len(server.requests) == asked


def test_freezing_adds_to_the_table(home, run):
    assert "nothing to freeze" in run("refs", "freeze").stdout
    claim_in(FORMULA)
    first = json.loads(run("refs", "freeze", "-f", "json").stdout)
    assert json.loads(run("refs", "freeze", "-f", "json").stdout) == {**first, "changed": 0}
    (home / "cache").rename(home / "gone")
    claim_in(HALF_LIFE)
    assert "2 answers (1 new)" in run("refs", "freeze").stdout
    assert Verifier().check(f"{FORMULA} {HALF_LIFE}").trust == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("C13H11FN2O", "C13H12FN2O", "damaged or was edited"),
        ("}", "", "damaged or was edited"),
        ('"format": 1', '"format": 2', "newer claimground"),
    ],
)
def test_a_frozen_table_that_was_changed_is_refused(home, run, old, new, message):
    claim_in(FORMULA)
    run("refs", "freeze")
    table = home / "frozen.json"
    table.write_text(table.read_text().replace(old, new))
    done = run("check", stdin=FORMULA)
    assert done.returncode == 2 and message in done.stderr
