"""The tables of a store. docs/store.md describes them."""

# "SWho", which tells a store from any other SQLite file.
APPLICATION_ID = 0x5357686F

# Step n takes a store from version n to version n + 1. A released step never changes.
MIGRATIONS = (
    """
    CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

    CREATE TABLE documents (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        source TEXT NOT NULL,
        place TEXT,
        digest BLOB NOT NULL,
        lang TEXT NOT NULL,
        metadata TEXT NOT NULL,
        given TEXT,
        text TEXT NOT NULL
    );
    CREATE INDEX documents_by_place ON documents (source, place) WHERE place IS NOT NULL;
    CREATE INDEX documents_by_digest ON documents (digest);
    CREATE TABLE revisions (
        id TEXT PRIMARY KEY,
        source TEXT NOT NULL,
        digest BLOB NOT NULL,
        lang TEXT NOT NULL,
        metadata TEXT NOT NULL,
        analysis TEXT NOT NULL
    );
    CREATE INDEX revisions_by_digest ON revisions (digest);
    CREATE TABLE skipped (source TEXT NOT NULL, reason TEXT NOT NULL, file TEXT, UNIQUE (source, reason));
    CREATE TABLE mentions (
        document INTEGER NOT NULL,
        position INTEGER NOT NULL,
        start INTEGER NOT NULL,
        "end" INTEGER NOT NULL,
        kind TEXT NOT NULL,
        type TEXT,
        name_start INTEGER,
        name_end INTEGER,
        chain INTEGER NOT NULL,
        summary INTEGER,
        PRIMARY KEY (document, position)
    ) WITHOUT ROWID;

    CREATE TABLE contexts (document INTEGER PRIMARY KEY, terms TEXT NOT NULL, named TEXT NOT NULL);
    CREATE TABLE terms (term TEXT PRIMARY KEY, documents INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE summaries (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        document INTEGER NOT NULL,
        start INTEGER NOT NULL,
        name INTEGER NOT NULL,
        spelling TEXT NOT NULL,
        type TEXT NOT NULL,
        data TEXT NOT NULL
    );
    CREATE INDEX summaries_by_document ON summaries (document);
    CREATE INDEX summaries_by_name ON summaries (name, spelling, type);

    CREATE TABLE names (number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, spelling TEXT, type TEXT);
    CREATE TABLE name_keys (key INTEGER, name INTEGER, PRIMARY KEY (key, name)) WITHOUT ROWID;
    CREATE TABLE name_links (
        name INTEGER, other INTEGER, relation TEXT NOT NULL, PRIMARY KEY (name, other)
    ) WITHOUT ROWID;
    CREATE TABLE pending_names (name INTEGER PRIMARY KEY);
    CREATE TABLE pending_entities (entity TEXT PRIMARY KEY) WITHOUT ROWID;

    CREATE TABLE members (
        summary INTEGER PRIMARY KEY,
        cluster INTEGER,
        confidence REAL,
        entity TEXT,
        decision INTEGER
    );
    CREATE INDEX members_by_cluster ON members (cluster);
    CREATE INDEX members_by_entity ON members (entity);
    CREATE TABLE clusters (number INTEGER PRIMARY KEY, kb_id TEXT);
    CREATE INDEX clusters_by_kb_id ON clusters (kb_id) WHERE kb_id IS NOT NULL;
    CREATE TABLE joins (
        cluster INTEGER, owner INTEGER, probability REAL NOT NULL, PRIMARY KEY (cluster, owner)
    ) WITHOUT ROWID;
    CREATE INDEX joins_by_owner ON joins (owner);

    CREATE TABLE entities (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        type TEXT NOT NULL,
        aliases TEXT NOT NULL,
        keyphrases TEXT NOT NULL,
        kb_id TEXT,
        description TEXT,
        document_count INTEGER NOT NULL,
        mention_count INTEGER NOT NULL,
        decisions TEXT
    ) WITHOUT ROWID;
    CREATE INDEX entities_by_size ON entities (document_count DESC, mention_count DESC, id);
    CREATE TABLE aliases (folded TEXT, entity TEXT, PRIMARY KEY (folded, entity)) WITHOUT ROWID;
    CREATE INDEX aliases_by_entity ON aliases (entity);
    CREATE TABLE retired (id TEXT PRIMARY KEY, successor TEXT) WITHOUT ROWID;

    CREATE TABLE decisions (
        number INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        description TEXT NOT NULL,
        author TEXT NOT NULL,
        time TEXT NOT NULL,
        note TEXT,
        name TEXT,
        overrides TEXT NOT NULL,
        undone_by TEXT,
        undone_at TEXT
    );
    CREATE TABLE anchors (
        decision INTEGER NOT NULL,
        side INTEGER NOT NULL,
        document TEXT NOT NULL,
        start INTEGER NOT NULL,
        name TEXT NOT NULL,
        entity TEXT NOT NULL,
        summary INTEGER
    );
    CREATE INDEX anchors_by_decision ON anchors (decision, side);
    CREATE INDEX anchors_by_document ON anchors (document);
    CREATE INDEX anchors_by_summary ON anchors (summary);
    CREATE TABLE alias_pairs (name_a TEXT NOT NULL, name_b TEXT NOT NULL, source TEXT NOT NULL);
    CREATE TABLE learned_pairs (name_a TEXT NOT NULL, name_b TEXT NOT NULL, rule TEXT NOT NULL);

    CREATE VIEW entity_mentions AS
    SELECT d.id AS document, m.start, m."end", substr(d.text, m.start + 1, m."end" - m.start) AS text, m.kind, m.chain,
        e.id AS entity, e.name, e.type, e.kb_id, members.decision
    FROM documents d JOIN summaries s ON s.document = d.number JOIN members ON members.summary = s.number
    JOIN entities e ON e.id = members.entity JOIN mentions m ON m.document = d.number AND m.summary = s.number;
    """,
    """
    ALTER TABLE mentions ADD COLUMN antecedent_start INTEGER;
    ALTER TABLE mentions ADD COLUMN antecedent_end INTEGER;
    ALTER TABLE mentions ADD COLUMN chance REAL;
    UPDATE revisions SET analysis = json_set(analysis, '$[1]', json((
        SELECT json_group_array(json_insert(value, '$[#]', NULL, '$[#]', NULL, '$[#]', NULL))
        FROM json_each(analysis, '$[1]'))));

    ALTER TABLE decisions ADD COLUMN type TEXT;
    ALTER TABLE decisions ADD COLUMN destination TEXT;
    ALTER TABLE decisions ADD COLUMN lost INTEGER NOT NULL DEFAULT 0;
    UPDATE decisions SET lost = iif(kind IN ('merge', 'split'), 2, 1)
        > (SELECT count(DISTINCT side) FROM anchors WHERE decision = number AND summary IS NOT NULL);

    ALTER TABLE summaries ADD COLUMN found TEXT;
    CREATE TABLE found_mentions (document INTEGER PRIMARY KEY, mentions TEXT NOT NULL);
    CREATE TABLE holdings (
        summary INTEGER PRIMARY KEY,
        decision INTEGER NOT NULL,
        document INTEGER NOT NULL,
        scope TEXT NOT NULL,
        mentions TEXT NOT NULL,
        chain INTEGER
    );
    CREATE INDEX holdings_by_document ON holdings (document);

    CREATE TABLE answers (decision INTEGER PRIMARY KEY, question TEXT NOT NULL);

    CREATE INDEX documents_by_source ON documents (source);

    CREATE TABLE addresses (address TEXT, summary INTEGER, PRIMARY KEY (address, summary)) WITHOUT ROWID;
    CREATE INDEX addresses_by_summary ON addresses (summary);
    ALTER TABLE entities ADD COLUMN addresses TEXT NOT NULL DEFAULT '[]';

    ALTER TABLE skipped ADD COLUMN origin TEXT;

    CREATE TABLE ocr_pages (sha256 TEXT, page INTEGER, text TEXT NOT NULL, PRIMARY KEY (sha256, page));
    CREATE INDEX summaries_by_ocr ON summaries (name) WHERE instr(data, '"by_ocr":true');

    CREATE TABLE passages (
        number INTEGER PRIMARY KEY,
        document INTEGER NOT NULL,
        start INTEGER NOT NULL,
        "end" INTEGER NOT NULL,
        digest INTEGER
    );
    CREATE INDEX passages_by_document ON passages (document, start);
    CREATE VIRTUAL TABLE words USING fts5(text, content = '', tokenize = 'unicode61 remove_diacritics 2');
    CREATE TABLE sightings (
        passage INTEGER,
        summary INTEGER,
        mentions INTEGER NOT NULL,
        free INTEGER NOT NULL,
        PRIMARY KEY (passage, summary)
    ) WITHOUT ROWID;
    CREATE INDEX sightings_by_summary ON sightings (summary, free, mentions);

    CREATE TABLE quotations (
        document INTEGER NOT NULL,
        start INTEGER NOT NULL,
        "end" INTEGER NOT NULL,
        speaker_start INTEGER,
        speaker_end INTEGER,
        confidence REAL NOT NULL,
        summary INTEGER,
        assigned INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (document, start, "end")
    ) WITHOUT ROWID;
    CREATE INDEX quotations_by_summary ON quotations (summary) WHERE summary IS NOT NULL;
    CREATE TABLE unquoted (document INTEGER PRIMARY KEY);
    INSERT INTO unquoted SELECT number FROM documents;

    CREATE TABLE verdicts (decision INTEGER PRIMARY KEY, party TEXT NOT NULL);

    ALTER TABLE entities ADD COLUMN label TEXT;
    """,
)
VERSION = len(MIGRATIONS)
