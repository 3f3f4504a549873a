//! Whatever a turn does to whatever tree, undo restores it byte for byte, and so does undoing the undo, wherever
//! either is killed.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sayso_core::changes::{Left, Reach, Restored, TreeNews};

use super::{Item, Repository, is_killed, picture};
use crate::{is_inside, path_of};

/// Few enough that files, folders and links often want the same name.
const NAMES: &[&[u8]] = &[
    b"a.txt",
    b"src",
    b"run.bat",
    b"two words ",
    b"line\nbreak",
    b"\"quo\\ted\"",
    b"-rf",
    b":(glob)*",
    b"git~1",
    b".env",
    "한글.txt".as_bytes(),
    #[cfg(target_os = "linux")]
    b"caf\xe9",
];
const ATTRIBUTES: &str = "* text=auto\n*.txt text eol=lf ident\n*.bat eol=crlf\nsrc working-tree-encoding=UTF-16\n";
/// Files of these names, but not folders.
const IGNORED: &str = ".env\n*.bat\n!*/\n";

#[derive(Debug, Clone)]
enum Act {
    Write(PathBuf, Vec<u8>),
    Link(PathBuf, PathBuf),
    MakeFolder(PathBuf),
    /// The same size, and the old time put back.
    Disguise(Index),
    Chmod(Index, u32),
    Rename(Index, PathBuf),
    Remove(Index),
}

fn paths() -> impl Strategy<Value = PathBuf> {
    proptest::collection::vec(select(NAMES), 1..4).prop_map(|names| names.into_iter().map(path_of).collect())
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    let texts = ["", "one\ntwo\n", "one\r\ntwo\r\n", "mixed\r\nends\nand\rnone", "$Id: kept $\n", "\u{feff}done\n"];
    let contents = prop_oneof![
        select(texts.to_vec()).prop_map(|text| text.as_bytes().to_vec()),
        proptest::collection::vec(any::<u8>(), 0..300),
    ];
    let modes = select(vec![0o600, 0o644, 0o664, 0o700, 0o755, 0o444]);
    let act = prop_oneof![
        5 => (paths(), contents).prop_map(|(path, content)| Act::Write(path, content)),
        2 => (paths(), paths()).prop_map(|(path, target)| Act::Link(path, target)),
        1 => paths().prop_map(Act::MakeFolder),
        1 => any::<Index>().prop_map(Act::Disguise),
        2 => (any::<Index>(), modes).prop_map(|(which, mode)| Act::Chmod(which, mode)),
        2 => (any::<Index>(), paths()).prop_map(|(which, to)| Act::Rename(which, to)),
        2 => any::<Index>().prop_map(Act::Remove),
    ];
    proptest::collection::vec(act, 1..12)
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

/// Clears whatever is in the way of a new entry.
fn make_room(top: &Path, path: &Path) -> PathBuf {
    let mut place = top.to_owned();
    for name in path {
        if place.is_symlink() || !place.is_dir() {
            remove(&place);
            fs::create_dir(&place).unwrap();
        }
        place.push(name);
    }
    remove(&place);
    place
}

fn perform(top: &Path, acts: &[Act]) {
    for act in acts {
        let existing: Vec<_> = picture(top).into_keys().skip(1).filter(|path| is_inside(top, path)).collect();
        let pick = |which: &Index| top.join(which.get(&existing));
        let is_file = |which: &Index| pick(which).symlink_metadata().unwrap().is_file();
        match act {
            Act::Write(path, content) => fs::write(make_room(top, path), content).unwrap(),
            Act::Link(path, target) => std::os::unix::fs::symlink(target, make_room(top, path)).unwrap(),
            Act::MakeFolder(path) => fs::create_dir(make_room(top, path)).unwrap(),
            _ if existing.is_empty() => {}
            Act::Disguise(which) if is_file(which) && !pick(which).ends_with(".gitattributes") => {
                let (file, time) = (pick(which), pick(which).metadata().unwrap().modified().unwrap());
                let flipped: Vec<_> = fs::read(&file).unwrap().into_iter().map(|byte| !byte).collect();
                let _ = fs::write(&file, flipped).and_then(|()| fs::File::open(&file)?.set_modified(time));
            }
            Act::Chmod(which, mode) if is_file(which) => {
                fs::set_permissions(pick(which), Permissions::from_mode(*mode)).unwrap();
            }
            Act::Chmod(which, mode) if pick(which).symlink_metadata().unwrap().is_dir() => {
                fs::set_permissions(pick(which), Permissions::from_mode(mode | 0o700)).unwrap();
            }
            Act::Rename(which, to) => {
                let aside = top.with_file_name("aside");
                fs::rename(pick(which), &aside).unwrap();
                fs::rename(aside, make_room(top, to)).unwrap();
            }
            Act::Remove(which) => remove(&pick(which)),
            Act::Disguise(_) | Act::Chmod(..) => {}
        }
    }
}

/// What the user gets at the next start: the rest of the undo, or else the tree untouched, to ask again.
fn undo_or_finish(repository: &Repository, reach: Reach) -> Restored {
    repository.steps().recover().unwrap();
    match repository.checkpoints.news().pop() {
        Some(TreeNews::Resumed(resumed)) => resumed.unwrap().restored,
        None => repository.undo(reach),
        Some(news) => panic!("{news:?}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(6), failure_persistence: None, max_shrink_iters: 60, ..Default::default() })]

    #[test]
    fn undo_and_redo_restore_every_byte_wherever_they_are_killed(
        users in acts(),
        turns in [acts(), acts()],
        restarts: bool,
        // For each undo, the moments at which it, and then each attempt to finish it, is killed.
        kills in proptest::array::uniform6(proptest::collection::vec(0..14_usize, 0..3)),
    ) {
        let mut repository = Repository::with(&[("a.txt", "committed\r\n"), ("src/run.bat", "echo\n")]);
        repository.git(&["config", "core.autocrlf", "true"]);
        repository.write(".gitattributes", ATTRIBUTES);
        repository.write(".git/info/exclude", IGNORED);
        repository.write(".env", "KEY=1\n");
        let top = repository.top.clone();
        perform(&top, &users);
        let mut pictures = vec![picture(&top)];
        for (number, turn) in turns.iter().enumerate() {
            repository.turn(&[], || {
                perform(&top, turn);
                fs::write(make_room(&top, "turn".as_ref()), number.to_string()).unwrap();
            });
            pictures.push(picture(&top));
            if restarts {
                repository.checkpoints.tidy().unwrap();
                repository.restart();
            }
        }
        let undos = [(Reach::Last, 1), (Reach::Last, 2), (Reach::Last, 1), (Reach::Earlier, 0), (Reach::Redo, 1), (Reach::Redo, 2)];
        for ((reach, expected), kills) in undos.into_iter().zip(kills) {
            let mut outcome = None;
            for moment in kills.into_iter().chain([usize::MAX]) {
                let attempt = || outcome = Some(undo_or_finish(&repository, reach));
                if !is_killed(moment, attempt) {
                    break;
                }
                repository.restart();
            }
            let restored = outcome.unwrap();
            prop_assert!(restored.failed.is_empty() && restored.left == Left::default(), "{restored:?}");
            let (now, expected) = (picture(&top), &pictures[expected]);
            let wrong = now.keys().chain(expected.keys()).find(|path| now.get(*path) != expected.get(*path));
            prop_assert!(wrong.is_none(), "after {reach:?}: {:?}", wrong.map(|it| (it, now.get(it), expected.get(it))));
        }
    }

    #[test]
    fn the_first_checkpoint_is_a_sound_pack_of_the_tree_that_git_would_write(acts in [acts(), acts()]) {
        let repository = Repository::with(&[]);
        repository.write(".git/info/exclude", IGNORED);
        // Names that sort around a folder's, sizes around each length of a header, and bytes that do not compress.
        for name in ["z-", "z.a", "z/a", "z0", "zz/a/a"] {
            repository.write(name, "the same");
        }
        let noise = |at: u32| crate::objects::id_of("", &at.to_be_bytes());
        for size in (0..20).chain([2047, 2048, 1 << 18]) {
            repository.write(format!("sizes/{size}"), (0..).flat_map(noise).take(size).collect::<Vec<_>>());
        }
        acts.iter().for_each(|acts| perform(&repository.top, acts));
        (0..20).for_each(|number| repository.write(number.to_string(), ""));

        let (checkpoints, store) = (&repository.checkpoints, &repository.checkpoints.store);
        let (survey, packed) = checkpoints.take_surveyed().unwrap();
        prop_assert!(store.loose_objects().is_empty() && !store.file(crate::git::LATEST).exists());
        let pack = crate::inside(&store.file("objects/pack")).next().unwrap();
        store.git.run(&["verify-pack", pack.to_str().unwrap()]).unwrap();
        prop_assert!(store.are_whole(std::slice::from_ref(&packed)));
        prop_assert_eq!(checkpoints.record(&survey, None).unwrap(), packed);
        prop_assert!(store.file(crate::git::LATEST).exists());
    }

    #[test]
    fn undo_never_touches_what_the_user_has_done_since(turn in acts(), later in acts()) {
        let repository = Repository::with(&[("a.txt", "committed\n"), ("src/run.bat", "echo\n")]);
        let top = &repository.top;
        repository.turn(&[], || {
            perform(top, &turn);
            repository.write("turn", "1");
        });
        let after_turn = picture(top);
        perform(top, &later);
        let before_undo = picture(top);
        repository.undo(Reach::Last);
        let now = picture(top);
        for (path, item) in before_undo.iter().filter(|(_, item)| !matches!(item, Item::Folder { .. })) {
            prop_assert!(after_turn.get(path) == Some(item) || now.get(path) == Some(item), "{path:?} was the user's");
        }
    }
}
