-- The model that each agent stays on.
CREATE TABLE pins (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    agent TEXT NOT NULL,
    model TEXT NOT NULL,
    PRIMARY KEY (room, agent)
) STRICT;

-- The reply of a turn that is running. One that is found as its room opens was cut short.
CREATE TABLE drafts (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    turn INTEGER NOT NULL,
    task INTEGER NOT NULL,
    agent TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (room, turn)
) STRICT;

-- The random ids of the latest messages that were acted on, in any room, since a message can move its room.
CREATE TABLE receipts (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE
) STRICT;
