-- A room's work moves into its tasks, of which number 0 is the main one, and every request gets an id.

ALTER TABLE requests RENAME TO old_requests;
ALTER TABLE plans RENAME TO old_plans;
ALTER TABLE plan_steps RENAME TO old_plan_steps;
ALTER TABLE plan_decisions RENAME TO old_plan_decisions;
ALTER TABLE team_runs RENAME TO old_team_runs;
ALTER TABLE board RENAME TO old_board;
ALTER TABLE exchanges RENAME TO old_exchanges;
ALTER TABLE decisions RENAME TO old_decisions;
ALTER TABLE sessions RENAME TO old_sessions;

-- The last id that a request, and a reading of a plan, was given.
ALTER TABLE rooms ADD COLUMN requests INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rooms ADD COLUMN readings INTEGER NOT NULL DEFAULT 0;
UPDATE rooms SET requests = (SELECT coalesce(max(position) + 1, 0) FROM old_requests WHERE room = rooms.id);

-- A main task that has nothing to keep may have no row.
CREATE TABLE tasks (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    task INTEGER NOT NULL,
    sticky_agent TEXT,
    PRIMARY KEY (room, task)
) STRICT;
INSERT INTO tasks SELECT id, 0, sticky_agent FROM rooms;
ALTER TABLE rooms DROP COLUMN sticky_agent;

-- A request that is not queued was under way or cut short.
CREATE TABLE requests (
    room INTEGER NOT NULL,
    task INTEGER NOT NULL,
    position INTEGER NOT NULL,
    is_queued INTEGER NOT NULL,
    id INTEGER NOT NULL,
    text TEXT NOT NULL,
    agent TEXT,
    purpose TEXT NOT NULL,
    begun INTEGER NOT NULL,
    specialist TEXT,
    skill TEXT,
    phase TEXT,
    model TEXT,
    effort TEXT,
    PRIMARY KEY (room, task, position),
    FOREIGN KEY (room, task) REFERENCES tasks ON DELETE CASCADE
) STRICT;
INSERT INTO requests
SELECT room, 0, position, position > 0, position + 1, text, agent, purpose, begun, specialist, skill, phase, model, effort
FROM old_requests;

CREATE TABLE plans (
    room INTEGER NOT NULL,
    task INTEGER NOT NULL,
    request TEXT NOT NULL,
    agent TEXT NOT NULL,
    reading INTEGER NOT NULL,
    PRIMARY KEY (room, task),
    FOREIGN KEY (room, task) REFERENCES tasks ON DELETE CASCADE
) STRICT;
INSERT INTO plans SELECT room, 0, request, agent, 0 FROM old_plans;

CREATE TABLE plan_steps (
    room INTEGER NOT NULL,
    task INTEGER NOT NULL,
    position INTEGER NOT NULL,
    heard_as INTEGER,
    text TEXT NOT NULL,
    PRIMARY KEY (room, task, position),
    FOREIGN KEY (room, task) REFERENCES plans ON DELETE CASCADE
) STRICT;
INSERT INTO plan_steps SELECT room, 0, position, heard_as, text FROM old_plan_steps;

-- `options` is a JSON array of strings.
CREATE TABLE plan_decisions (
    room INTEGER NOT NULL,
    task INTEGER NOT NULL,
    position INTEGER NOT NULL,
    slot TEXT NOT NULL,
    question TEXT NOT NULL,
    options TEXT NOT NULL,
    answer TEXT,
    PRIMARY KEY (room, task, position),
    FOREIGN KEY (room, task) REFERENCES plans ON DELETE CASCADE
) STRICT;
INSERT INTO plan_decisions SELECT room, 0, position, slot, question, options, answer FROM old_plan_decisions;

-- `room` is set only for a task's latest run, and `task` and `request` mean something only with it. A board outlives
-- its room. `baseline` is a checkpoint.
CREATE TABLE team_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room INTEGER REFERENCES rooms ON DELETE SET NULL,
    task INTEGER NOT NULL,
    request INTEGER,
    directory TEXT NOT NULL,
    turn INTEGER NOT NULL,
    baseline TEXT,
    UNIQUE (room, task)
) STRICT;
-- Users know runs by number, so that of a deleted one is not given out again.
INSERT INTO sqlite_sequence SELECT 'team_runs', seq FROM sqlite_sequence WHERE name = 'old_team_runs';
INSERT INTO team_runs
SELECT run.id, run.room, 0, (
    SELECT min(requests.id) FROM requests JOIN old_board AS first ON first.run = run.id AND first.position = 1
    WHERE requests.room = run.room AND purpose = 'team' AND begun AND instr(text, first.content) = 1
), run.directory, run.turn, run.baseline
FROM old_team_runs AS run;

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
INSERT INTO board SELECT * FROM old_board;

-- The last few turns, for handoffs. `files` is a JSON array of strings.
CREATE TABLE exchanges (
    room INTEGER NOT NULL,
    task INTEGER NOT NULL,
    position INTEGER NOT NULL,
    agent TEXT NOT NULL,
    request TEXT NOT NULL,
    answer TEXT NOT NULL,
    files TEXT NOT NULL,
    PRIMARY KEY (room, task, position),
    FOREIGN KEY (room, task) REFERENCES tasks ON DELETE CASCADE
) STRICT;
INSERT INTO exchanges SELECT room, 0, position, agent, request, answer, files FROM old_exchanges;

CREATE TABLE decisions (
    room INTEGER NOT NULL,
    task INTEGER NOT NULL,
    position INTEGER NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (room, task, position),
    FOREIGN KEY (room, task) REFERENCES tasks ON DELETE CASCADE
) STRICT;
INSERT INTO decisions SELECT room, 0, position, question, answer FROM old_decisions;

CREATE TABLE sessions (
    room INTEGER NOT NULL,
    task INTEGER NOT NULL,
    agent TEXT NOT NULL,
    session TEXT NOT NULL,
    PRIMARY KEY (room, task, agent),
    FOREIGN KEY (room, task) REFERENCES tasks ON DELETE CASCADE
) STRICT;
INSERT INTO sessions SELECT room, 0, agent, session FROM old_sessions;

DROP TABLE old_requests;
DROP TABLE old_plan_steps;
DROP TABLE old_plan_decisions;
DROP TABLE old_plans;
DROP TABLE old_board;
DROP TABLE old_team_runs;
DROP TABLE old_exchanges;
DROP TABLE old_decisions;
DROP TABLE old_sessions;
