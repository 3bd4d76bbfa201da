CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);

-- The files that need not be read again while they stay the same.
CREATE TABLE settled (source TEXT PRIMARY KEY, digest TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,  -- the file
    name TEXT NOT NULL,    -- the file again, or a row's id
    digest TEXT NOT NULL,
    title TEXT NOT NULL,
    date TEXT,
    UNIQUE (source, name)
);
CREATE INDEX documents_by_date ON documents (date);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used twice
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    text TEXT NOT NULL,
    page INTEGER,
    page_label TEXT,
    headings TEXT NOT NULL,  -- a JSON list
    is_table INTEGER NOT NULL,
    has_relations INTEGER NOT NULL DEFAULT 0  -- a model has read it
);
CREATE INDEX passages_by_document ON passages (document);

CREATE TABLE relations (
    passage INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    subject TEXT NOT NULL,
    predicate TEXT NOT NULL,
    object TEXT NOT NULL,
    quote TEXT NOT NULL,
    is_causal INTEGER NOT NULL
);
CREATE INDEX relations_by_passage ON relations (passage);

-- All that follows is derived from the tables above.

CREATE TABLE features (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    length INTEGER NOT NULL,  -- in keywords
    is_scraps INTEGER NOT NULL,
    vector BLOB NOT NULL  -- little-endian float16
);
CREATE TABLE keywords (stem TEXT PRIMARY KEY, occurrences BLOB NOT NULL);
-- What a search needs of every passage, as NumPy files.
CREATE TABLE arrays (name TEXT PRIMARY KEY, content BLOB NOT NULL);

CREATE TABLE entities (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, is_common INTEGER NOT NULL, initials TEXT NOT NULL
);
CREATE TABLE aliases (
    key TEXT, entity INTEGER, name TEXT NOT NULL, certainty REAL NOT NULL, origin INTEGER NOT NULL,
    PRIMARY KEY (key, entity)
) WITHOUT ROWID;
CREATE TABLE definitions (
    document TEXT, key TEXT, entity INTEGER NOT NULL, origin INTEGER NOT NULL,
    PRIMARY KEY (document, key)
) WITHOUT ROWID;
CREATE TABLE mentions (
    entity INTEGER, passage INTEGER REFERENCES passages ON DELETE CASCADE,
    certainty REAL NOT NULL, is_subject INTEGER NOT NULL, start INTEGER NOT NULL,
    PRIMARY KEY (entity, passage)
) WITHOUT ROWID;
CREATE INDEX mentions_by_passage ON mentions (passage);
CREATE TABLE links (
    subject INTEGER NOT NULL, predicate TEXT NOT NULL, object INTEGER NOT NULL,
    is_causal INTEGER NOT NULL, quote TEXT NOT NULL,
    passage INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE
);
CREATE INDEX links_by_subject ON links (subject);
CREATE INDEX links_by_object ON links (object);
CREATE INDEX links_by_passage ON links (passage);
