//! Diffs over several turns, and the undoing of one file.

use sayso_core::changes::Account;

use super::Repository;

const CART: &str =
    "class Cart:\n    def total(self):\n        a = 1\n        b = 2\n        c = 3\n        d = 4\n        return 0\n";

fn names(account: &Account) -> Vec<&str> {
    account.files.iter().map(|file| file.path.as_str()).collect()
}

fn after_two_turns() -> Repository {
    let repository = Repository::with(&[("cart.py", CART), ("tax.py", "old\n"), (".gitignore", ".env\n")]);
    repository.write(".env", "TOKEN=hunter2\n");
    repository.git(&["switch", "-q", "-c", "discounts"]);
    repository.turn(&["cart.py", "tax.py"], || {
        repository.write("cart.py", CART.replace("return 0", "return 1"));
        repository.write("tax.py", "new\n");
    });
    repository.git(&["commit", "-q", "-am", "Mend the total"]);
    repository.turn(&["notes.md", "copy.txt"], || {
        repository.write("notes.md", "A note\n");
        repository.write("copy.txt", "TOKEN=hunter2\n");
    });
    repository
}

#[test]
fn a_day_and_a_branch_hold_every_turn_and_no_secret() {
    let repository = after_two_turns();
    for account in [repository.steps().describe_since(0).unwrap(), repository.steps().describe_branch().unwrap()] {
        let mut names = names(&account);
        names.sort_unstable();
        assert_eq!(names, ["cart.py", "copy.txt", "notes.md", "tax.py"]);
        assert!(account.patch.contains("@@     def total(self):"), "{}", account.patch);
        assert!(account.patch.contains("+A note") && !account.patch.contains("hunter2"), "{}", account.patch);
    }
    assert!(repository.steps().describe_since(u64::MAX).unwrap().files.is_empty());
}

#[test]
fn a_branch_leaves_out_what_the_trunk_has_done_since() {
    let repository = Repository::with(&[("a.txt", "a\n"), ("b.txt", "b\n")]);
    repository.git(&["branch", "side"]);
    repository.write("a.txt", "trunk\n");
    repository.git(&["commit", "-q", "-am", "On the trunk"]);
    assert!(repository.steps().describe_branch().unwrap().files.is_empty());
    repository.git(&["switch", "-q", "side"]);
    repository.git(&["rm", "-q", "b.txt"]);
    assert_eq!(names(&repository.steps().describe_branch().unwrap()), ["b.txt"]);
}

#[test]
fn one_file_of_an_earlier_turn_is_undone_alone_and_once() {
    let repository = after_two_turns();
    let steps = repository.steps();
    for (name, content) in [("tax.py", "old\n"), ("cart.py", CART)] {
        assert_ne!(repository.read(name).unwrap(), content);
        let preview = steps.preview_file(&[name.to_owned()]).unwrap();
        assert_eq!(preview.explained, [name]);
        steps.restore(preview.step, &preview.explained).unwrap();
        assert_eq!(repository.read(name).unwrap(), content);
        assert!(steps.preview_file(&[name.to_owned()]).unwrap().explained.is_empty());
    }
    assert!(repository.read("notes.md").is_some());
}
