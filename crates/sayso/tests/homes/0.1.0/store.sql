BEGIN TRANSACTION;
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
INSERT INTO "board" VALUES(1,1,'user','*','task','make the deploy script print hello',1798893639.206);
INSERT INTO "board" VALUES(1,2,'architect','developer','design','It must print hello.',1798893639.359);
INSERT INTO "board" VALUES(1,3,'developer','verifier','result','Done.',1798893639.441);
INSERT INTO "board" VALUES(1,4,'sayso','verifier','check','$ test "$(sh deploy.sh)" = hello
[exit status 1]',1798893639.472);
INSERT INTO "board" VALUES(1,5,'verifier','developer','fail','It prints goodbye.

VERDICT: FAIL',1798893639.538);
INSERT INTO "board" VALUES(1,6,'sayso','*','ending','cancelled',1798893639.546);
INSERT INTO "board" VALUES(2,1,'user','*','task','make the deploy script print hello',1798893639.746);
INSERT INTO "board" VALUES(2,2,'architect','developer','design','It must print hello.',1798893639.864);
INSERT INTO "board" VALUES(2,3,'developer','verifier','result','Done.',1798893639.935);
INSERT INTO "board" VALUES(2,4,'sayso','verifier','check','$ test "$(sh deploy.sh)" = hello
[exit status 1]',1798893639.964);
INSERT INTO "board" VALUES(2,5,'verifier','developer','fail','It prints goodbye.

VERDICT: FAIL',1798893640.028);
CREATE TABLE check_commands (directory TEXT PRIMARY KEY, command TEXT NOT NULL) STRICT;
INSERT INTO "check_commands" VALUES('@ROOT@/projects/stopped','test "$(sh deploy.sh)" = hello');
INSERT INTO "check_commands" VALUES('@ROOT@/projects/killed','test "$(sh deploy.sh)" = hello');
INSERT INTO "check_commands" VALUES('@ROOT@/projects/deleted','test "$(sh deploy.sh)" = hello');
CREATE TABLE decisions (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    position INTEGER NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (room, position)
) STRICT;
CREATE TABLE discord_channels (channel TEXT PRIMARY KEY, bot TEXT NOT NULL, project TEXT, voice TEXT UNIQUE) STRICT;
CREATE TABLE discord_rooms (key TEXT PRIMARY KEY, channel TEXT NOT NULL, server TEXT, bot TEXT NOT NULL) STRICT;
CREATE TABLE events (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (room, seq)
) STRICT;
INSERT INTO "events" VALUES(1,1,'{"type":"ready","room":"@ROOT@/projects/shop","seq":1,"time":1798893638.044}');
INSERT INTO "events" VALUES(1,2,'{"type":"heard","text":"run the tests","room":"@ROOT@/projects/shop","seq":2,"turn":1,"time":1798893638.056}');
INSERT INTO "events" VALUES(1,3,'{"type":"tool","agent":"claude","id":"1581923902fc4cb09ef61ff63338753e","summary":"cargo test","status":"started","room":"@ROOT@/projects/shop","seq":3,"turn":1,"time":1798893638.161}');
INSERT INTO "events" VALUES(1,4,'{"type":"question","id":"q1","kind":"permission","text":"Claude wants to run cargo test. Shall I let it?","options":[{"id":"yes","label":"Yes"},{"id":"task","label":"Yes, for this task"},{"id":"always","label":"Always"},{"id":"no","label":"No"}],"detail":"cargo test","room":"@ROOT@/projects/shop","seq":4,"turn":1,"time":1798893638.162}');
INSERT INTO "events" VALUES(1,5,'{"type":"say","text":"Claude wants to run cargo test.","source":"question","room":"@ROOT@/projects/shop","seq":5,"turn":1,"time":1798893638.162}');
INSERT INTO "events" VALUES(1,6,'{"type":"say","text":"Shall I let it?","source":"question","room":"@ROOT@/projects/shop","seq":6,"turn":1,"time":1798893638.162}');
INSERT INTO "events" VALUES(1,7,'{"type":"heard","text":"always","room":"@ROOT@/projects/shop","seq":7,"turn":1,"time":1798893638.18}');
INSERT INTO "events" VALUES(1,8,'{"type":"resolved","id":"q1","outcome":"always","room":"@ROOT@/projects/shop","seq":8,"turn":1,"time":1798893638.18}');
INSERT INTO "events" VALUES(1,9,'{"type":"say","text":"From now on, in this project, I''ll allow cargo test.","source":"notice","room":"@ROOT@/projects/shop","seq":9,"turn":1,"time":1798893638.181}');
INSERT INTO "events" VALUES(1,10,'{"type":"tool","agent":"claude","id":"1581923902fc4cb09ef61ff63338753e","summary":"cargo test","status":"done","room":"@ROOT@/projects/shop","seq":10,"turn":1,"time":1798893638.183}');
INSERT INTO "events" VALUES(1,11,'{"type":"answer","agent":"claude","text":"All 12 tests pass.","room":"@ROOT@/projects/shop","seq":11,"turn":1,"time":1798893638.184}');
INSERT INTO "events" VALUES(1,12,'{"type":"usage","agent":"claude","model":"opus","input_tokens":100,"output_tokens":10,"room":"@ROOT@/projects/shop","seq":12,"turn":1,"time":1798893638.184}');
INSERT INTO "events" VALUES(1,13,'{"type":"say","text":"All 12 tests pass.","source":"answer","room":"@ROOT@/projects/shop","seq":13,"turn":1,"time":1798893638.184}');
INSERT INTO "events" VALUES(1,14,'{"type":"idle","room":"@ROOT@/projects/shop","seq":14,"time":1798893638.193}');
INSERT INTO "events" VALUES(1,15,'{"type":"heard","text":"switch to Codex and replace the parser","room":"@ROOT@/projects/shop","seq":15,"turn":2,"time":1798893638.206}');
INSERT INTO "events" VALUES(1,16,'{"type":"tool","agent":"codex","id":"2c6e28d9dc254ad784f0007f1b5152fc","summary":"edit main.rs","status":"started","room":"@ROOT@/projects/shop","seq":16,"turn":2,"time":1798893638.323}');
INSERT INTO "events" VALUES(1,17,'{"type":"tool","agent":"codex","id":"2c6e28d9dc254ad784f0007f1b5152fc","summary":"edit main.rs","status":"done","room":"@ROOT@/projects/shop","seq":17,"turn":2,"time":1798893638.323}');
INSERT INTO "events" VALUES(1,18,'{"type":"tool","agent":"codex","id":"56990b5b0c254e15930ed7d2f094aa50","summary":"edit new.rs","status":"started","room":"@ROOT@/projects/shop","seq":18,"turn":2,"time":1798893638.324}');
INSERT INTO "events" VALUES(1,19,'{"type":"tool","agent":"codex","id":"56990b5b0c254e15930ed7d2f094aa50","summary":"edit new.rs","status":"done","room":"@ROOT@/projects/shop","seq":19,"turn":2,"time":1798893638.324}');
INSERT INTO "events" VALUES(1,20,'{"type":"tool","agent":"codex","id":"61b5e5ef06a5484dab4ed3023a977aa8","summary":"delete old.rs","status":"started","room":"@ROOT@/projects/shop","seq":20,"turn":2,"time":1798893638.324}');
INSERT INTO "events" VALUES(1,21,'{"type":"tool","agent":"codex","id":"61b5e5ef06a5484dab4ed3023a977aa8","summary":"delete old.rs","status":"done","room":"@ROOT@/projects/shop","seq":21,"turn":2,"time":1798893638.324}');
INSERT INTO "events" VALUES(1,22,'{"type":"answer","agent":"codex","text":"I replaced the parser.","room":"@ROOT@/projects/shop","seq":22,"turn":2,"time":1798893638.325}');
INSERT INTO "events" VALUES(1,23,'{"type":"usage","agent":"codex","model":"opus","input_tokens":100,"output_tokens":10,"room":"@ROOT@/projects/shop","seq":23,"turn":2,"time":1798893638.325}');
INSERT INTO "events" VALUES(1,24,'{"type":"say","text":"Codex says: I replaced the parser.","source":"answer","room":"@ROOT@/projects/shop","seq":24,"turn":2,"time":1798893638.326}');
INSERT INTO "events" VALUES(1,25,'{"type":"idle","room":"@ROOT@/projects/shop","seq":25,"time":1798893638.35}');
INSERT INTO "events" VALUES(1,26,'{"type":"heard","text":"it''s spelled Z O R B L E","room":"@ROOT@/projects/shop","seq":26,"time":1798893638.371}');
INSERT INTO "events" VALUES(1,27,'{"type":"say","text":"Got it: zorble. I''ll remember that spelling.","source":"notice","room":"@ROOT@/projects/shop","seq":27,"time":1798893638.372}');
INSERT INTO "events" VALUES(1,28,'{"type":"idle","room":"@ROOT@/projects/shop","seq":28,"time":1798893638.372}');
INSERT INTO "events" VALUES(3,1,'{"type":"ready","room":"@ROOT@/projects/shop#3","seq":1,"time":1798893638.407}');
INSERT INTO "events" VALUES(3,2,'{"type":"note","text":"Another sayso has this folder''s conversation open, so this is a separate one.","room":"@ROOT@/projects/shop#3","seq":2,"time":1798893638.407}');
INSERT INTO "events" VALUES(3,3,'{"type":"heard","text":"count the orders","room":"@ROOT@/projects/shop#3","seq":3,"turn":1,"time":1798893638.45}');
INSERT INTO "events" VALUES(3,4,'{"type":"tool","agent":"claude","id":"b7afe9e7b612475db8cdc917d18dfe26","summary":"ls","status":"started","room":"@ROOT@/projects/shop#3","seq":4,"turn":1,"time":1798893638.575}');
INSERT INTO "events" VALUES(3,5,'{"type":"tool","agent":"claude","id":"b7afe9e7b612475db8cdc917d18dfe26","summary":"ls","status":"done","room":"@ROOT@/projects/shop#3","seq":5,"turn":1,"time":1798893638.575}');
INSERT INTO "events" VALUES(3,6,'{"type":"heard","text":"sort the invoices","room":"@ROOT@/projects/shop#3","seq":6,"turn":1,"time":1798893638.578}');
INSERT INTO "events" VALUES(3,7,'{"type":"say","text":"I''ve queued that for afterwards.","source":"notice","room":"@ROOT@/projects/shop#3","seq":7,"turn":1,"time":1798893638.578}');
INSERT INTO "events" VALUES(3,8,'{"type":"heard","text":"stop","room":"@ROOT@/projects/shop#3","seq":8,"turn":1,"time":1798893638.599}');
INSERT INTO "events" VALUES(3,9,'{"type":"say","text":"Stopped.","source":"notice","room":"@ROOT@/projects/shop#3","seq":9,"time":1798893638.6}');
INSERT INTO "events" VALUES(3,10,'{"type":"say","text":"One request is queued. Tell me to go on when you''re ready.","source":"notice","room":"@ROOT@/projects/shop#3","seq":10,"time":1798893638.601}');
INSERT INTO "events" VALUES(3,11,'{"type":"idle","room":"@ROOT@/projects/shop#3","seq":11,"time":1798893638.623}');
INSERT INTO "events" VALUES(3,12,'{"type":"note","text":"One request is queued. Start sayso here again to go on.","room":"@ROOT@/projects/shop#3","seq":12,"time":1798893638.642}');
INSERT INTO "events" VALUES(1,29,'{"type":"heard","text":"fix the build","room":"@ROOT@/projects/shop","seq":29,"turn":3,"time":1798893638.7}');
INSERT INTO "events" VALUES(1,30,'{"type":"tool","agent":"codex","id":"4260f47a4fe04414b603f999d4b082e0","summary":"ls","status":"started","room":"@ROOT@/projects/shop","seq":30,"turn":3,"time":1798893638.71}');
INSERT INTO "events" VALUES(1,31,'{"type":"tool","agent":"codex","id":"4260f47a4fe04414b603f999d4b082e0","summary":"ls","status":"done","room":"@ROOT@/projects/shop","seq":31,"turn":3,"time":1798893638.711}');
INSERT INTO "events" VALUES(1,32,'{"type":"heard","text":"update the readme","room":"@ROOT@/projects/shop","seq":32,"turn":3,"time":1798893638.722}');
INSERT INTO "events" VALUES(1,33,'{"type":"say","text":"I''ve queued that for afterwards.","source":"notice","room":"@ROOT@/projects/shop","seq":33,"turn":3,"time":1798893638.722}');
INSERT INTO "events" VALUES(1,34,'{"type":"heard","text":"bump the version","room":"@ROOT@/projects/shop","seq":34,"turn":3,"time":1798893638.751}');
INSERT INTO "events" VALUES(1,35,'{"type":"say","text":"I''ve queued that for afterwards.","source":"notice","room":"@ROOT@/projects/shop","seq":35,"turn":3,"time":1798893638.754}');
INSERT INTO "events" VALUES(4,1,'{"type":"ready","room":"@ROOT@/projects/book","seq":1,"time":1798893638.847}');
INSERT INTO "events" VALUES(4,2,'{"type":"heard","text":"/plan publish the book","room":"@ROOT@/projects/book","seq":2,"turn":1,"time":1798893638.887}');
INSERT INTO "events" VALUES(4,3,'{"type":"say","text":"Claude is planning.","source":"notice","room":"@ROOT@/projects/book","seq":3,"turn":1,"time":1798893638.887}');
INSERT INTO "events" VALUES(4,4,'{"type":"answer","agent":"claude","text":"PLAN_BEGIN\n1. Read the outline\n2. Translate the preface\n3. Write the index\nPLAN_END\nDECISIONS_BEGIN\nformat | Which format? | HTML | PDF\nDECISIONS_END","room":"@ROOT@/projects/book","seq":4,"turn":1,"time":1798893639.01}');
INSERT INTO "events" VALUES(4,5,'{"type":"usage","agent":"claude","model":"opus","input_tokens":100,"output_tokens":10,"room":"@ROOT@/projects/book","seq":5,"turn":1,"time":1798893639.013}');
INSERT INTO "events" VALUES(4,6,'{"type":"plan","steps":["Read the outline","Translate the preface","Write the index"],"room":"@ROOT@/projects/book","seq":6,"turn":1,"time":1798893639.013}');
INSERT INTO "events" VALUES(4,7,'{"type":"say","text":"The plan has 3 steps.","source":"plan","room":"@ROOT@/projects/book","seq":7,"turn":1,"time":1798893639.013}');
INSERT INTO "events" VALUES(4,8,'{"type":"say","text":"Step 1: Read the outline.","source":"plan","room":"@ROOT@/projects/book","seq":8,"turn":1,"time":1798893639.013}');
INSERT INTO "events" VALUES(4,9,'{"type":"say","text":"Step 2: Translate the preface.","source":"plan","room":"@ROOT@/projects/book","seq":9,"turn":1,"time":1798893639.013}');
INSERT INTO "events" VALUES(4,10,'{"type":"say","text":"Step 3: Write the index.","source":"plan","room":"@ROOT@/projects/book","seq":10,"turn":1,"time":1798893639.013}');
INSERT INTO "events" VALUES(4,11,'{"type":"question","id":"q1","kind":"decision","text":"Which format? HTML, or PDF?","options":[{"id":"1","label":"HTML"},{"id":"2","label":"PDF"},{"id":"any","label":"You decide"}],"room":"@ROOT@/projects/book","seq":11,"time":1798893639.013}');
INSERT INTO "events" VALUES(4,12,'{"type":"say","text":"Which format?","source":"question","room":"@ROOT@/projects/book","seq":12,"time":1798893639.014}');
INSERT INTO "events" VALUES(4,13,'{"type":"say","text":"HTML,","source":"question","room":"@ROOT@/projects/book","seq":13,"time":1798893639.014}');
INSERT INTO "events" VALUES(4,14,'{"type":"say","text":"or PDF?","source":"question","room":"@ROOT@/projects/book","seq":14,"time":1798893639.014}');
INSERT INTO "events" VALUES(4,15,'{"type":"heard","text":"PDF","room":"@ROOT@/projects/book","seq":15,"time":1798893639.023}');
INSERT INTO "events" VALUES(4,16,'{"type":"resolved","id":"q1","outcome":"2","room":"@ROOT@/projects/book","seq":16,"time":1798893639.023}');
INSERT INTO "events" VALUES(4,17,'{"type":"say","text":"PDF it is.","source":"notice","room":"@ROOT@/projects/book","seq":17,"time":1798893639.023}');
INSERT INTO "events" VALUES(4,18,'{"type":"question","id":"q2","kind":"plan","text":"Shall I start on this plan?","options":[{"id":"approve","label":"Approve"},{"id":"cancel","label":"Cancel"}],"room":"@ROOT@/projects/book","seq":18,"time":1798893639.023}');
INSERT INTO "events" VALUES(4,19,'{"type":"say","text":"Shall I start on this plan?","source":"question","room":"@ROOT@/projects/book","seq":19,"time":1798893639.023}');
INSERT INTO "events" VALUES(4,20,'{"type":"heard","text":"skip step two","room":"@ROOT@/projects/book","seq":20,"time":1798893639.047}');
INSERT INTO "events" VALUES(4,21,'{"type":"resolved","id":"q2","outcome":"edited","room":"@ROOT@/projects/book","seq":21,"time":1798893639.047}');
INSERT INTO "events" VALUES(4,22,'{"type":"say","text":"Skipped: Translate the preface.","source":"notice","room":"@ROOT@/projects/book","seq":22,"time":1798893639.047}');
INSERT INTO "events" VALUES(4,23,'{"type":"question","id":"q3","kind":"plan","text":"Shall I start on this plan?","options":[{"id":"approve","label":"Approve"},{"id":"cancel","label":"Cancel"}],"room":"@ROOT@/projects/book","seq":23,"time":1798893639.047}');
INSERT INTO "events" VALUES(4,24,'{"type":"say","text":"Shall I start on this plan?","source":"question","room":"@ROOT@/projects/book","seq":24,"time":1798893639.047}');
INSERT INTO "events" VALUES(4,25,'{"type":"resolved","id":"q3","outcome":"declined","room":"@ROOT@/projects/book","seq":25,"time":1798893639.062}');
INSERT INTO "events" VALUES(4,26,'{"type":"idle","room":"@ROOT@/projects/book","seq":26,"time":1798893639.063}');
INSERT INTO "events" VALUES(5,1,'{"type":"ready","room":"@ROOT@/projects/stopped","seq":1,"time":1798893639.186}');
INSERT INTO "events" VALUES(5,2,'{"type":"heard","text":"/team make the deploy script print hello","room":"@ROOT@/projects/stopped","seq":2,"turn":1,"time":1798893639.206}');
INSERT INTO "events" VALUES(5,3,'{"type":"board","from":"user","to":"*","kind":"task","content":"make the deploy script print hello","room":"@ROOT@/projects/stopped","seq":3,"turn":1,"time":1798893639.207}');
INSERT INTO "events" VALUES(5,4,'{"type":"say","text":"The architect is framing the change.","source":"notice","room":"@ROOT@/projects/stopped","seq":4,"turn":1,"time":1798893639.232}');
INSERT INTO "events" VALUES(5,5,'{"type":"route","agent":"claude","specialist":"architect","phase":"plan","model":null,"effort":"xhigh","room":"@ROOT@/projects/stopped","seq":5,"turn":1,"time":1798893639.356}');
INSERT INTO "events" VALUES(5,6,'{"type":"usage","agent":"claude","model":"opus","input_tokens":100,"output_tokens":10,"room":"@ROOT@/projects/stopped","seq":6,"turn":1,"time":1798893639.359}');
INSERT INTO "events" VALUES(5,7,'{"type":"board","from":"architect","to":"developer","kind":"design","content":"It must print hello.","room":"@ROOT@/projects/stopped","seq":7,"turn":1,"time":1798893639.359}');
INSERT INTO "events" VALUES(5,8,'{"type":"say","text":"Claude is making the change.","source":"notice","room":"@ROOT@/projects/stopped","seq":8,"turn":1,"time":1798893639.374}');
INSERT INTO "events" VALUES(5,9,'{"type":"route","agent":"claude","specialist":"developer","phase":null,"model":"sonnet","effort":null,"room":"@ROOT@/projects/stopped","seq":9,"turn":1,"time":1798893639.439}');
INSERT INTO "events" VALUES(5,10,'{"type":"usage","agent":"claude","model":"sonnet","input_tokens":100,"output_tokens":10,"room":"@ROOT@/projects/stopped","seq":10,"turn":1,"time":1798893639.442}');
INSERT INTO "events" VALUES(5,11,'{"type":"board","from":"developer","to":"verifier","kind":"result","content":"Done.","room":"@ROOT@/projects/stopped","seq":11,"turn":1,"time":1798893639.442}');
INSERT INTO "events" VALUES(5,12,'{"type":"say","text":"The project''s check is running.","source":"notice","room":"@ROOT@/projects/stopped","seq":12,"turn":1,"time":1798893639.442}');
INSERT INTO "events" VALUES(5,13,'{"type":"board","from":"sayso","to":"verifier","kind":"check","content":"$ test \"$(sh deploy.sh)\" = hello\n[exit status 1]","room":"@ROOT@/projects/stopped","seq":13,"turn":1,"time":1798893639.472}');
INSERT INTO "events" VALUES(5,14,'{"type":"say","text":"Claude is verifying it, in a fresh conversation.","source":"notice","room":"@ROOT@/projects/stopped","seq":14,"turn":1,"time":1798893639.472}');
INSERT INTO "events" VALUES(5,15,'{"type":"route","agent":"claude","specialist":"verifier","phase":"verify","model":"sonnet","effort":"xhigh","room":"@ROOT@/projects/stopped","seq":15,"turn":1,"time":1798893639.533}');
INSERT INTO "events" VALUES(5,16,'{"type":"usage","agent":"claude","model":"sonnet","input_tokens":100,"output_tokens":10,"room":"@ROOT@/projects/stopped","seq":16,"turn":1,"time":1798893639.538}');
INSERT INTO "events" VALUES(5,17,'{"type":"board","from":"verifier","to":"developer","kind":"fail","content":"It prints goodbye.\n\nVERDICT: FAIL","room":"@ROOT@/projects/stopped","seq":17,"turn":1,"time":1798893639.538}');
INSERT INTO "events" VALUES(5,18,'{"type":"route","agent":"claude","specialist":"developer","phase":null,"model":"sonnet","effort":null,"room":"@ROOT@/projects/stopped","seq":18,"turn":1,"time":1798893639.538}');
INSERT INTO "events" VALUES(5,19,'{"type":"say","text":"The verifier failed it. It prints goodbye.","source":"notice","room":"@ROOT@/projects/stopped","seq":19,"turn":1,"time":1798893639.539}');
INSERT INTO "events" VALUES(5,20,'{"type":"say","text":"Claude is trying again, in round 2.","source":"notice","room":"@ROOT@/projects/stopped","seq":20,"turn":1,"time":1798893639.539}');
INSERT INTO "events" VALUES(5,21,'{"type":"tool","agent":"claude","id":"e26a6eaa607d4e968f7f4ad6896f0770","summary":"ls","status":"started","room":"@ROOT@/projects/stopped","seq":21,"turn":1,"time":1798893639.543}');
INSERT INTO "events" VALUES(5,22,'{"type":"tool","agent":"claude","id":"e26a6eaa607d4e968f7f4ad6896f0770","summary":"ls","status":"done","room":"@ROOT@/projects/stopped","seq":22,"turn":1,"time":1798893639.543}');
INSERT INTO "events" VALUES(5,23,'{"type":"heard","text":"stop","room":"@ROOT@/projects/stopped","seq":23,"turn":1,"time":1798893639.546}');
INSERT INTO "events" VALUES(5,24,'{"type":"board","from":"sayso","to":"*","kind":"ending","content":"cancelled","room":"@ROOT@/projects/stopped","seq":24,"turn":1,"time":1798893639.546}');
INSERT INTO "events" VALUES(5,25,'{"type":"say","text":"Stopped.","source":"notice","room":"@ROOT@/projects/stopped","seq":25,"time":1798893639.546}');
INSERT INTO "events" VALUES(5,26,'{"type":"idle","room":"@ROOT@/projects/stopped","seq":26,"time":1798893639.588}');
INSERT INTO "events" VALUES(6,1,'{"type":"ready","room":"@ROOT@/projects/killed","seq":1,"time":1798893639.726}');
INSERT INTO "events" VALUES(6,2,'{"type":"heard","text":"/team make the deploy script print hello","room":"@ROOT@/projects/killed","seq":2,"turn":1,"time":1798893639.746}');
INSERT INTO "events" VALUES(6,3,'{"type":"board","from":"user","to":"*","kind":"task","content":"make the deploy script print hello","room":"@ROOT@/projects/killed","seq":3,"turn":1,"time":1798893639.752}');
INSERT INTO "events" VALUES(6,4,'{"type":"say","text":"The architect is framing the change.","source":"notice","room":"@ROOT@/projects/killed","seq":4,"turn":1,"time":1798893639.784}');
INSERT INTO "events" VALUES(6,5,'{"type":"route","agent":"claude","specialist":"architect","phase":"plan","model":null,"effort":"xhigh","room":"@ROOT@/projects/killed","seq":5,"turn":1,"time":1798893639.862}');
INSERT INTO "events" VALUES(6,6,'{"type":"usage","agent":"claude","model":"opus","input_tokens":100,"output_tokens":10,"room":"@ROOT@/projects/killed","seq":6,"turn":1,"time":1798893639.864}');
INSERT INTO "events" VALUES(6,7,'{"type":"board","from":"architect","to":"developer","kind":"design","content":"It must print hello.","room":"@ROOT@/projects/killed","seq":7,"turn":1,"time":1798893639.864}');
INSERT INTO "events" VALUES(6,8,'{"type":"say","text":"Claude is making the change.","source":"notice","room":"@ROOT@/projects/killed","seq":8,"turn":1,"time":1798893639.873}');
INSERT INTO "events" VALUES(6,9,'{"type":"route","agent":"claude","specialist":"developer","phase":null,"model":"sonnet","effort":null,"room":"@ROOT@/projects/killed","seq":9,"turn":1,"time":1798893639.934}');
INSERT INTO "events" VALUES(6,10,'{"type":"usage","agent":"claude","model":"sonnet","input_tokens":100,"output_tokens":10,"room":"@ROOT@/projects/killed","seq":10,"turn":1,"time":1798893639.935}');
INSERT INTO "events" VALUES(6,11,'{"type":"board","from":"developer","to":"verifier","kind":"result","content":"Done.","room":"@ROOT@/projects/killed","seq":11,"turn":1,"time":1798893639.936}');
INSERT INTO "events" VALUES(6,12,'{"type":"say","text":"The project''s check is running.","source":"notice","room":"@ROOT@/projects/killed","seq":12,"turn":1,"time":1798893639.936}');
INSERT INTO "events" VALUES(6,13,'{"type":"board","from":"sayso","to":"verifier","kind":"check","content":"$ test \"$(sh deploy.sh)\" = hello\n[exit status 1]","room":"@ROOT@/projects/killed","seq":13,"turn":1,"time":1798893639.965}');
INSERT INTO "events" VALUES(6,14,'{"type":"say","text":"Claude is verifying it, in a fresh conversation.","source":"notice","room":"@ROOT@/projects/killed","seq":14,"turn":1,"time":1798893639.965}');
INSERT INTO "events" VALUES(6,15,'{"type":"route","agent":"claude","specialist":"verifier","phase":"verify","model":"sonnet","effort":"xhigh","room":"@ROOT@/projects/killed","seq":15,"turn":1,"time":1798893640.026}');
INSERT INTO "events" VALUES(6,16,'{"type":"usage","agent":"claude","model":"sonnet","input_tokens":100,"output_tokens":10,"room":"@ROOT@/projects/killed","seq":16,"turn":1,"time":1798893640.029}');
INSERT INTO "events" VALUES(6,17,'{"type":"board","from":"verifier","to":"developer","kind":"fail","content":"It prints goodbye.\n\nVERDICT: FAIL","room":"@ROOT@/projects/killed","seq":17,"turn":1,"time":1798893640.029}');
INSERT INTO "events" VALUES(6,18,'{"type":"route","agent":"claude","specialist":"developer","phase":null,"model":"sonnet","effort":null,"room":"@ROOT@/projects/killed","seq":18,"turn":1,"time":1798893640.029}');
INSERT INTO "events" VALUES(6,19,'{"type":"say","text":"The verifier failed it. It prints goodbye.","source":"notice","room":"@ROOT@/projects/killed","seq":19,"turn":1,"time":1798893640.029}');
INSERT INTO "events" VALUES(6,20,'{"type":"say","text":"Claude is trying again, in round 2.","source":"notice","room":"@ROOT@/projects/killed","seq":20,"turn":1,"time":1798893640.029}');
INSERT INTO "events" VALUES(6,21,'{"type":"tool","agent":"claude","id":"eba9344a3272400c9ac520330f16dec9","summary":"ls","status":"started","room":"@ROOT@/projects/killed","seq":21,"turn":1,"time":1798893640.035}');
INSERT INTO "events" VALUES(6,22,'{"type":"tool","agent":"claude","id":"eba9344a3272400c9ac520330f16dec9","summary":"ls","status":"done","room":"@ROOT@/projects/killed","seq":22,"turn":1,"time":1798893640.035}');
CREATE TABLE exchanges (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    position INTEGER NOT NULL,
    agent TEXT NOT NULL,
    request TEXT NOT NULL,
    answer TEXT NOT NULL,
    files TEXT NOT NULL,
    PRIMARY KEY (room, position)
) STRICT;
INSERT INTO "exchanges" VALUES(1,0,'claude','run the tests','All 12 tests pass.','[]');
INSERT INTO "exchanges" VALUES(1,1,'codex','replace the parser','I replaced the parser.','["main.rs","new.rs","old.rs"]');
INSERT INTO "exchanges" VALUES(3,0,'claude','count the orders','','[]');
INSERT INTO "exchanges" VALUES(4,0,'claude','publish the book','PLAN_BEGIN
1. Read the outline
2. Translate the preface
3. Write the index
PLAN_END
DECISIONS_BEGIN
format | Which format? | HTML | PDF
DECISIONS_END','[]');
INSERT INTO "exchanges" VALUES(5,0,'team','make the deploy script print hello','developer → verifier (result)
Done.

sayso → * (ending)
cancelled','[]');
CREATE TABLE lessons (id INTEGER PRIMARY KEY, task TEXT NOT NULL UNIQUE, specialist TEXT NOT NULL) STRICT;
CREATE TABLE plan_decisions (
    room INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
    position INTEGER NOT NULL,
    slot TEXT NOT NULL,
    question TEXT NOT NULL,
    options TEXT NOT NULL,
    answer TEXT,
    PRIMARY KEY (room, position)
) STRICT;
INSERT INTO "plan_decisions" VALUES(4,0,'format','Which format?','["HTML","PDF"]','PDF');
CREATE TABLE plan_steps (
    room INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
    position INTEGER NOT NULL,
    heard_as INTEGER,
    text TEXT NOT NULL,
    PRIMARY KEY (room, position)
) STRICT;
INSERT INTO "plan_steps" VALUES(4,0,1,'Read the outline');
INSERT INTO "plan_steps" VALUES(4,1,3,'Write the index');
CREATE TABLE plans (
    room INTEGER PRIMARY KEY REFERENCES rooms ON DELETE CASCADE,
    request TEXT NOT NULL,
    agent TEXT NOT NULL
) STRICT;
INSERT INTO "plans" VALUES(4,'publish the book','claude');
CREATE TABLE projects (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    directory TEXT NOT NULL,
    context TEXT
) STRICT;
INSERT INTO "projects" VALUES('shop','@ROOT@/projects/shop','Amounts are in cents.');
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
INSERT INTO "requests" VALUES(3,1,'sort the invoices',NULL,'work',0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "requests" VALUES(1,0,'fix the build',NULL,'work',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "requests" VALUES(1,1,'update the readme',NULL,'work',0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "requests" VALUES(1,2,'bump the version',NULL,'work',0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "requests" VALUES(6,0,'make the deploy script print hello',NULL,'team',1,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE rooms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    directory TEXT NOT NULL,
    sticky_agent TEXT,
    turns INTEGER NOT NULL DEFAULT 0,
    questions INTEGER NOT NULL DEFAULT 0,
    used_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
INSERT INTO "rooms" VALUES(1,'@ROOT@/projects/shop','@ROOT@/projects/shop','codex',3,1,1798893638);
INSERT INTO "rooms" VALUES(3,'@ROOT@/projects/shop#3','@ROOT@/projects/shop',NULL,1,0,1798893638);
INSERT INTO "rooms" VALUES(4,'@ROOT@/projects/book','@ROOT@/projects/book',NULL,1,3,1798893639);
INSERT INTO "rooms" VALUES(5,'@ROOT@/projects/stopped','@ROOT@/projects/stopped',NULL,1,0,1798893639);
INSERT INTO "rooms" VALUES(6,'@ROOT@/projects/killed','@ROOT@/projects/killed',NULL,1,0,1798893640);
CREATE TABLE rules (
    directory TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    subcommand TEXT NOT NULL,
    UNIQUE (directory, kind, subject, subcommand)
) STRICT;
INSERT INTO "rules" VALUES('@ROOT@/projects/shop','program','cargo','test');
CREATE TABLE sessions (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    agent TEXT NOT NULL,
    session TEXT NOT NULL,
    PRIMARY KEY (room, agent)
) STRICT;
INSERT INTO "sessions" VALUES(1,'claude','b510e80e3f1849bf9cb3308c011f0372');
INSERT INTO "sessions" VALUES(1,'codex','8c2fd812bf4b4c3b89fa6128e5e4fa5e');
INSERT INTO "sessions" VALUES(3,'claude','ac6af6fd5766478da6cc6748e6286d92');
INSERT INTO "sessions" VALUES(4,'claude','4102e7e3b9a54c76b18b3b93270bb7c5');
CREATE TABLE spellings (directory TEXT NOT NULL, word TEXT NOT NULL, UNIQUE (directory, word)) STRICT;
INSERT INTO "spellings" VALUES('@ROOT@/projects/shop','zorble');
CREATE TABLE team_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room INTEGER UNIQUE REFERENCES rooms ON DELETE SET NULL,
    directory TEXT NOT NULL,
    turn INTEGER NOT NULL,
    baseline TEXT
) STRICT;
INSERT INTO "team_runs" VALUES(1,5,'@ROOT@/projects/stopped',1,'136b943b94090e6d048b354743f67d3b81fd4914');
INSERT INTO "team_runs" VALUES(2,6,'@ROOT@/projects/killed',1,'136b943b94090e6d048b354743f67d3b81fd4914');
CREATE TABLE timings (
    id INTEGER PRIMARY KEY,
    end_of_turn_ms INTEGER NOT NULL,
    recognition_ms INTEGER NOT NULL,
    dispatch_ms INTEGER NOT NULL,
    agent_ms INTEGER NOT NULL,
    voice_ms INTEGER NOT NULL
) STRICT;
CREATE TABLE trusted_directories (directory TEXT PRIMARY KEY) STRICT;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('rooms',7);
INSERT INTO "sqlite_sequence" VALUES('team_runs',3);
COMMIT;
PRAGMA user_version = 1;
