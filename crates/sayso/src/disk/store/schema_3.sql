-- The last id that a side task or a side question was given.
ALTER TABLE rooms ADD COLUMN tasks INTEGER NOT NULL DEFAULT 0;

-- `title` is the task's first request, in brief. The last three are all set once it has its worktree.
CREATE TABLE side_tasks (
    room INTEGER NOT NULL,
    task INTEGER NOT NULL,
    name TEXT NOT NULL,
    title TEXT NOT NULL,
    state TEXT NOT NULL,
    worktree TEXT,
    directory TEXT,
    branch TEXT,
    PRIMARY KEY (room, task),
    FOREIGN KEY (room, task) REFERENCES tasks ON DELETE CASCADE
) STRICT;
