BEGIN TRANSACTION;
CREATE TABLE limits (
        sender_key TEXT PRIMARY KEY, window_start INTEGER NOT NULL, count INTEGER NOT NULL
    );
CREATE TABLE mail_attempts (message_id TEXT NOT NULL, at TEXT NOT NULL, error TEXT);
INSERT INTO "mail_attempts" VALUES('id-1','2026-11-01T11:00:00.000Z','busy');
CREATE TABLE messages (
        id TEXT PRIMARY KEY, at TEXT NOT NULL, name TEXT, reply_to TEXT NOT NULL,
        body TEXT NOT NULL, surface TEXT NOT NULL
    );
INSERT INTO "messages" VALUES('id-1','2026-11-01T12:00:00.000Z','Ada','ada@example.com','Hello','json');
INSERT INTO "messages" VALUES('id-2','2026-11-01T12:00:00.000Z',NULL,'ada@example.com','Hello','json');
INSERT INTO "messages" VALUES('old','2026-10-01T00:00:00.000Z',NULL,'ada@example.com','Hello','mcp');
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('schema_version','1');
CREATE TABLE outbox (message_id TEXT PRIMARY KEY, sender TEXT NOT NULL, due INTEGER NOT NULL);
INSERT INTO "outbox" VALUES('id-1','{"email": "from@example.com", "name": "lantern"}',1793534400000);
CREATE TABLE repeats (
        key TEXT PRIMARY KEY, digest TEXT NOT NULL, id TEXT NOT NULL, at TEXT NOT NULL,
        expires INTEGER NOT NULL
    );
INSERT INTO "repeats" VALUES('k','d','id-1','2026-11-01T12:00:00.000Z',1793534401000);
CREATE TABLE rules (
        seq INTEGER PRIMARY KEY, at TEXT NOT NULL, type TEXT NOT NULL, data TEXT NOT NULL,
        prev_hash TEXT NOT NULL, hash TEXT NOT NULL
    );
INSERT INTO "rules" VALUES(1,'2026-11-01T12:00:00.000Z','ban','{"salt":"salt","text":"example.com"}','0000000000000000000000000000000000000000000000000000000000000000','64af61317dfc42d83f28c2674e71a8aa5b581b3a93a14ef212c24d8fd715b4e1');
INSERT INTO "rules" VALUES(2,'2026-11-01T12:00:00.000Z','retire','{"retires":1,"salt":"salt"}','64af61317dfc42d83f28c2674e71a8aa5b581b3a93a14ef212c24d8fd715b4e1','a4dadae586c30b245041d4bbada16625dd33936726111b9926202fdc7475aa07');
CREATE TABLE sends (sender_key TEXT NOT NULL, at INTEGER NOT NULL);
INSERT INTO "sends" VALUES('today',1793534400000);
INSERT INTO "sends" VALUES('today',1793534400000);
INSERT INTO "sends" VALUES('today',1793534400000);
CREATE INDEX messages_by_time ON messages (at, id);
CREATE INDEX mail_attempts_by_message ON mail_attempts (message_id);
CREATE TRIGGER rules_no_replace BEFORE INSERT ON rules
    WHEN EXISTS (SELECT 1 FROM rules WHERE seq = NEW.seq)
    BEGIN SELECT RAISE(ABORT, 'rules is append-only'); END;
CREATE TRIGGER rules_no_update BEFORE update ON rules BEGIN SELECT RAISE(ABORT, 'rules is append-only'); END;
CREATE TRIGGER rules_no_delete BEFORE delete ON rules BEGIN SELECT RAISE(ABORT, 'rules is append-only'); END;
COMMIT;
