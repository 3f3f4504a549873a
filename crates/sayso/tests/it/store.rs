//! A store that is damaged, or that another program has locked.

use std::fs;

use rusqlite::Connection;

use crate::desk::{Desk, assert_has};

#[test]
fn a_damaged_page_is_named_with_its_remedy_whichever_table_it_holds() {
    for table in ["rooms", "events", "requests", "projects"] {
        let desk = Desk::bare();
        let mut chat = desk.chat();
        chat.turn("hello");
        chat.finish();
        let store = desk.home.join("sayso.db");
        let sql = "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE tbl_name = ? AND rootpage > 0";
        let pages: Vec<(u32, u32)> = {
            let connection = Connection::open(&store).unwrap();
            let mut query = connection.prepare(sql).unwrap();
            query.query_map([table], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
        };
        let mut bytes = fs::read(&store).unwrap();
        for (page, size) in pages {
            bytes[((page - 1) * size) as usize..(page * size) as usize].fill(0xff);
        }
        fs::write(&store, bytes).unwrap();
        let advice = format!("the store {} is damaged. End sayso, and move that file aside", store.display());
        assert_has(desk.complaint(&["chat"]), &advice);
    }
}

#[test]
fn while_another_program_holds_the_lock_the_room_goes_on_and_catches_up_afterwards() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    let other = Connection::open(desk.home.join("sayso.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    chat.turn("fix the build");
    chat.turn("fix the tests");
    let errors = chat.texts("error");
    assert!(errors.len() == 1 && !errors[0].contains("disk space"), "{errors:?}");
    assert_has(&errors[0], "sayso.db is locked by another program");
    assert_has(desk.complaint(&["project", "add", "shop", "."]), "sayso.db is locked by another program");

    other.execute_batch("COMMIT").unwrap();
    assert!(chat.finish().success());
    let stored: u32 = other.query_row("SELECT count(*) FROM events", [], |row| row.get(0)).unwrap();
    assert_eq!(stored as usize, chat.events().len());
}
