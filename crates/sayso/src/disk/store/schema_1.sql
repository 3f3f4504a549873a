CREATE TABLE projects (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    directory TEXT NOT NULL,
    context TEXT
) STRICT;

-- A text channel without a project works in its bot's own directory. `voice` is the voice channel that goes to it.
CREATE TABLE discord_channels (channel TEXT PRIMARY KEY, bot TEXT NOT NULL, project TEXT, voice TEXT UNIQUE) STRICT;

-- Where each channel that has had a room is. `server` is null in direct messages.
CREATE TABLE discord_rooms (key TEXT PRIMARY KEY, channel TEXT NOT NULL, server TEXT, bot TEXT NOT NULL) STRICT;

CREATE TABLE trusted_directories (directory TEXT PRIMARY KEY) STRICT;

-- What "always" has allowed. `subject` is the program, or the exact command.
CREATE TABLE rules (
    directory TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    subcommand TEXT NOT NULL,
    UNIQUE (directory, kind, subject, subcommand)
) STRICT;

CREATE TABLE spellings (directory TEXT NOT NULL, word TEXT NOT NULL, UNIQUE (directory, word)) STRICT;

-- A directory's own room is keyed by the directory, a channel's by its own name, and any other by the directory and "#id".
CREATE TABLE rooms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    directory TEXT NOT NULL,
    sticky_agent TEXT,
    turns INTEGER NOT NULL DEFAULT 0,
    questions INTEGER NOT NULL DEFAULT 0,
    used_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

-- Position 0 is the request that was under way, and the queue follows from 1.
CREATE TABLE requests (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    position INTEGER NOT NULL,
    text TEXT NOT NULL,
    agent TEXT,
    purpose TEXT NOT NULL,
    begun INTEGER NOT NULL,
    specialist TEXT,
    skill TEXT,
    phase TEXT,
    model TEXT,
    effort TEXT,
    PRIMARY KEY (room, position)
) STRICT;

CREATE TABLE plans (
    room INTEGER PRIMARY KEY REFERENCES rooms ON DELETE CASCADE,
    request TEXT NOT NULL,
    agent TEXT NOT NULL
) STRICT;

CREATE TABLE plan_steps (
    room INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
    position INTEGER NOT NULL,
    heard_as INTEGER,
    text TEXT NOT NULL,
    PRIMARY KEY (room, position)
) STRICT;

-- `options` is a JSON array of strings.
CREATE TABLE plan_decisions (
    room INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
    position INTEGER NOT NULL,
    slot TEXT NOT NULL,
    question TEXT NOT NULL,
    options TEXT NOT NULL,
    answer TEXT,
    PRIMARY KEY (room, position)
) STRICT;

-- `room` is set only for a room's latest run. A board outlives its room. `baseline` is a checkpoint.
CREATE TABLE team_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room INTEGER UNIQUE REFERENCES rooms ON DELETE SET NULL,
    directory TEXT NOT NULL,
    turn INTEGER NOT NULL,
    baseline TEXT
) STRICT;

CREATE TABLE board (
    run INTEGER NOT NULL REFERENCES team_runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    sender TEXT NOT NULL,
    recipient TEXT NOT NULL,
    kind TEXT NOT NULL,
    content TEXT NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (run, position)
) STRICT;

CREATE TABLE check_commands (directory TEXT PRIMARY KEY, command TEXT NOT NULL) STRICT;

-- The last few turns, for handoffs. `files` is a JSON array of strings.
CREATE TABLE exchanges (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    position INTEGER NOT NULL,
    agent TEXT NOT NULL,
    request TEXT NOT NULL,
    answer TEXT NOT NULL,
    files TEXT NOT NULL,
    PRIMARY KEY (room, position)
) STRICT;

CREATE TABLE decisions (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    position INTEGER NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (room, position)
) STRICT;

CREATE TABLE sessions (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    agent TEXT NOT NULL,
    session TEXT NOT NULL,
    PRIMARY KEY (room, agent)
) STRICT;

-- `json` is the event's line, in the public format.
CREATE TABLE events (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (room, seq)
) STRICT;

CREATE TABLE timings (
    id INTEGER PRIMARY KEY,
    end_of_turn_ms INTEGER NOT NULL,
    recognition_ms INTEGER NOT NULL,
    dispatch_ms INTEGER NOT NULL,
    agent_ms INTEGER NOT NULL,
    voice_ms INTEGER NOT NULL
) STRICT;

-- Tasks that the user gave to another specialist than the one proposed.
CREATE TABLE lessons (id INTEGER PRIMARY KEY, task TEXT NOT NULL UNIQUE, specialist TEXT NOT NULL) STRICT;
