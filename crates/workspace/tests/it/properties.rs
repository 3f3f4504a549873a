//! Whatever tasks and the user do to separate lines and files, in whatever order, all of it ends up in the user's tree.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::project::{Project, read, ready, replace, write};

const TASKS: usize = 2;
/// The one who writes after the tasks is the user.
const WRITERS: usize = TASKS + 1;
const FILES: [&str; 2] = ["a", "deep/b"];

#[derive(Debug, Clone)]
enum Act {
    Edit { writer: usize, file: usize },
    Add { writer: usize },
    Commit { writer: usize },
    Merge { task: usize },
    DiscardAndRestore { task: usize },
    LandAndUndo { task: usize },
}

fn act() -> impl Strategy<Value = Act> {
    prop_oneof![
        5 => (0..WRITERS, 0..FILES.len()).prop_map(|(writer, file)| Act::Edit { writer, file }),
        2 => (0..WRITERS).prop_map(|writer| Act::Add { writer }),
        1 => (0..WRITERS).prop_map(|writer| Act::Commit { writer }),
        2 => (0..TASKS).prop_map(|task| Act::Merge { task }),
        1 => (0..TASKS).prop_map(|task| Act::DiscardAndRestore { task }),
        1 => (0..TASKS).prop_map(|task| Act::LandAndUndo { task }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nobodys_work_is_lost(acts in prop::collection::vec(act(), 8..20)) {
        let text: String = (0..WRITERS).map(|writer| format!("<{writer}>\n{writer}a\n{writer}b\n{writer}c\n")).collect();
        let project = Project::with(&FILES.map(|name| (name, text.as_str())));
        let mut trees = [(); TASKS].map(|()| project.task());
        let tops: Vec<_> = trees.iter().map(|it| it.directory().to_owned()).chain([project.top.clone()]).collect();
        let mut wanted: BTreeMap<_, _> = FILES.map(|name| (name.to_owned(), text.clone())).into();
        for (number, act) in acts.into_iter().enumerate() {
            match act {
                Act::Edit { writer, file } => {
                    let (old, new) = (format!("<{writer}>"), format!("<{writer}> {number}"));
                    replace(&tops[writer], FILES[file], &old, &new);
                    wanted.entry(FILES[file].into()).and_modify(|text| *text = text.replace(&old, &new));
                }
                Act::Add { writer } => {
                    write(&tops[writer], &format!("new/{number}"), number.to_string());
                    wanted.insert(format!("new/{number}"), number.to_string());
                }
                Act::Commit { writer } => _ = project.run(&tops[writer], "git add -A; git commit -q --allow-empty -m Work"),
                Act::Merge { task } => _ = ready(&trees[task]),
                Act::DiscardAndRestore { task } => {
                    trees[task].put_away().unwrap();
                    trees[task].restore().unwrap();
                }
                Act::LandAndUndo { task } => {
                    if !project.land(&trees[task]).is_empty() {
                        project.undo();
                    }
                }
            }
        }
        for tree in &trees {
            project.land(tree);
        }
        let names = crate::project::picture(&project.top).into_keys().map(|path| path.display().to_string());
        prop_assert_eq!(names.map(|name| (name.clone(), read(&project.top, &name))).collect::<BTreeMap<_, _>>(), wanted);
    }
}
