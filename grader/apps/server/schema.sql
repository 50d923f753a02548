-- Format 1 of a data folder. Times are seconds since 1970.
CREATE TABLE people (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    is_staff INTEGER NOT NULL,
    token_sha256 TEXT UNIQUE,
    alias TEXT UNIQUE,
    served REAL NOT NULL DEFAULT 0  -- When a job that they asked for last began.
);
CREATE TABLE sessions (
    sha256 TEXT PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people,
    time REAL NOT NULL
);

CREATE TABLE versions (
    number INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people,
    assignment TEXT NOT NULL,
    main TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    is_hand_in INTEGER NOT NULL,
    time REAL NOT NULL,
    bytes INTEGER NOT NULL
);
CREATE INDEX versions_by_person ON versions (person, assignment);
CREATE INDEX hand_ins ON versions (assignment, person) WHERE is_hand_in;
CREATE TABLE contents (
    sha256 TEXT PRIMARY KEY,
    bytes BLOB NOT NULL
);
CREATE TABLE files (
    version INTEGER NOT NULL REFERENCES versions,
    path TEXT NOT NULL,
    sha256 TEXT NOT NULL REFERENCES contents,
    PRIMARY KEY (version, path)
);

CREATE TABLE jobs (
    number INTEGER PRIMARY KEY,
    person INTEGER REFERENCES people,  -- A job that times a rung has neither this
    version INTEGER REFERENCES versions,  -- nor this.
    rung TEXT NOT NULL,
    assignment TEXT NOT NULL,
    edition TEXT NOT NULL,  -- The assignment's version.
    is_bench INTEGER NOT NULL,
    is_timed INTEGER NOT NULL,
    backend TEXT NOT NULL,
    cases TEXT NOT NULL,  -- One a line, as are the rungs.
    rungs TEXT NOT NULL,
    key TEXT NOT NULL,  -- A hash of all that the report depends on.
    is_background INTEGER NOT NULL,
    turn REAL NOT NULL,  -- The lowest goes first.
    state TEXT NOT NULL DEFAULT 'waiting',
    attempts INTEGER NOT NULL DEFAULT 0,
    place TEXT,
    time REAL NOT NULL,
    began REAL,
    ended REAL,
    message TEXT,
    verdict TEXT,
    score REAL,
    max_score REAL,
    stage TEXT,  -- How far a whole check got.
    ratio REAL,  -- The geometric mean over its timed cases.
    is_doubted INTEGER
);
CREATE INDEX queue ON jobs (state, is_background, turn);
CREATE INDEX jobs_by_person ON jobs (person, time);
CREATE INDEX jobs_by_key ON jobs (key);
CREATE INDEX stages ON jobs (assignment, person, stage, version, time) WHERE stage IS NOT NULL;
CREATE INDEX ratios ON jobs (edition, assignment, person, ratio, is_doubted, rung)
    WHERE ratio IS NOT NULL;
CREATE TABLE reports (
    job INTEGER PRIMARY KEY REFERENCES jobs,
    json TEXT NOT NULL,
    saved_case BLOB NOT NULL
);

PRAGMA user_version = 1;
