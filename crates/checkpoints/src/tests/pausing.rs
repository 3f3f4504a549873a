//! A task that goes on after its turn is undone as one.

use super::*;

fn paused_after_editing_a() -> Repository {
    let repository = Repository::with(&[("a", "old"), ("b", "old"), ("mine", "old")]);
    let mut evidence = Evidence::default();
    repository.steps().begin("fix it").unwrap();
    repository.call(&mut evidence, &command(), &["a"], || repository.write("a", "first"));
    repository.steps().pause(&evidence).unwrap();
    repository
}

#[test]
fn both_parts_are_one_step_and_what_came_between_is_asked_about() {
    let repository = paused_after_editing_a();
    repository.write("mine", "saved meanwhile");
    repository.turn(&[], || {});
    assert!(repository.steps().resume().unwrap());
    let mut evidence = Evidence::default();
    repository.call(&mut evidence, &command(), &["a", "b"], || {
        repository.write("a", "second, longer");
        repository.write("b", "new");
    });
    repository.steps().end(&evidence).unwrap();

    let preview = repository.steps().preview(Reach::Last).unwrap();
    assert_eq!(preview.explained, ["a", "b"]);
    assert_eq!(preview.doubted, [("mine".to_owned(), Doubt::Unexplained)]);
    repository.steps().restore(preview.step, &preview.explained).unwrap();
    assert_eq!(["a", "b", "mine"].map(|file| repository.read(file).unwrap()), ["old", "old", "saved meanwhile"]);
}

#[test]
fn it_does_not_swallow_a_later_task() {
    let repository = paused_after_editing_a();
    assert!(repository.steps().preview(Reach::Last).unwrap().is_paused);
    repository.turn(&["b"], || repository.write("b", "another task"));
    assert!(!repository.steps().resume().unwrap());
    let preview = repository.steps().preview(Reach::Last).unwrap();
    assert_eq!((preview.explained, preview.is_paused), (vec!["b".to_owned()], false));
}
