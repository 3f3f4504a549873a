//! The page shows only what is true: across drops, reloads and restarts, and under a hasty hand.

use serde_json::{Value, json};

use super::browser::{Browser, Key, Mouse, in_both_browsers};
use super::relay::Relay;
use super::{NO_MODELS, Served};
use crate::desk::{Desk, assert_has};

const WARNING: &str = "This rewrites main. See https://example.com/a_(b).";

fn a_destructive_command_leads_its_question_and_an_unfinished_reply_outlives_a_reload_and_a_crash(browser: &Browser) {
    let desk = Desk::new(NO_MODELS);
    let steps =
        |verb: &str| (0..14).map(|at| format!("cargo {verb} --package part-{at}")).collect::<Vec<_>>().join(" && ");
    let command = format!("{} && git push --force origin main && {}", steps("test"), steps("doc"));
    desk.script(json!({"first": WARNING, "permission": command, "work": 600}));
    let served = Served::start(&desk);
    let relay = Relay::to(served.port);
    let tab = browser.open(&served.link(relay.port));
    tab.resize(360, 640);
    tab.reconnect();

    // The link dies without closing. The test says when the page's wait for a reply is over.
    relay.lose_replies();
    tab.value(
        "window.unhurried = setTimeout;
        setTimeout = (action, ms) => ms == 8000 ? void (window.overdue = action) : unhurried(action, ms); 0",
    );
    tab.enter("#text", "ship it");
    tab.shows("#unsent .mine", &["ship itSending…"]);
    served.nth("question", 0);
    tab.value("setTimeout = unhurried; overdue(); 0");
    tab.wait_for("!$('#question').hidden && !$('#unsent .mine')");
    tab.fill("#text", "half a thought");
    tab.reload();
    tab.wait_for("$('#question button[value=no]:enabled')");
    tab.shows("#drafts .prose, #drafts a, #text", &[WARNING, "https://example.com/a_(b)", "half a thought"]);
    tab.shows(".asked > :first-child mark, .tool .badge", &["awaits approval", " git push --force origin main &&"]);
    tab.wait_for("$('#latest').hidden && $('#drafts').getBoundingClientRect().bottom <= $('#question').getBoundingClientRect().top");
    let is_in_view = "[...$('.asked mark').getClientRects()].every((box) =>
        box.width < 9 || document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).matches('mark'))";
    assert_eq!(tab.value(&format!("[{is_in_view}, $('[value=confirm]').disabled]")), json!([true, true]));
    tab.photograph();
    tab.value("$('.asked').scrollTop = 9999");
    tab.wait_for("$('[value=confirm]:enabled')");
    tab.assert_sound();

    // A choice of model is no answer.
    tab.pick("#pick-model", "haiku");
    tab.wait_for("$('#route').textContent == 'Claude · haiku' && !$('#question').hidden");
    tab.click("#question button[value=no]");
    tab.shows(".tool .badge", &["refused"]);

    relay.cut();
    let served = served.restart(&desk);
    tab.wait_for("$('#banner').textContent.includes('out of date')");
    tab.photograph();
    relay.mend_to(served.port);
    tab.reconnect();
    tab.shows(".reply :is(.who span, .prose)", &["cut short", WARNING]);
    tab.wait_for("$('#route').textContent == 'Claude · haiku'");
    assert_eq!((desk.prompts().len(), served.all("cut_short").len()), (1, 1));
}

fn the_project_outlives_a_restart_and_only_a_good_token_is_kept(browser: &Browser) {
    let desk = Desk::new(NO_MODELS);
    let billing = desk.root.join("billing");
    std::fs::create_dir(&billing).unwrap();
    desk.output(&["project", "add", "billing", "../billing"]);
    let served = Served::start(&desk);
    let relay = Relay::to(served.port);
    let tab = browser.open(&served.link(relay.port));
    tab.reconnect();
    tab.fill("#text", "for the first project");
    tab.pick("#pick-project", billing.to_str().unwrap());
    tab.shows("#project, #text", &["billing", ""]);

    relay.cut();
    let served = served.restart(&desk);
    tab.enter("#text", "fix the invoices");
    relay.mend_to(served.port);
    tab.reconnect();
    assert_eq!(served.nth("answer", 0)["room"], billing.to_str().unwrap());
    tab.pick("#pick-project", desk.project.to_str().unwrap());
    tab.shows("#project, #log .mine, #text", &["project", "for the first project"]);

    // The arrow keys pass over one model, and Enter takes the next.
    tab.click("#details");
    tab.wait_for("texts('#pick-model option').length == 4");
    tab.value("$('#pick-model').focus()");
    [Key::Down, Key::Down, Key::Enter].into_iter().for_each(|key| tab.press(key));
    tab.wait_for("$('#route').textContent == 'Claude · sonnet'");
    assert!(!json!(served.all("say")).to_string().contains("haiku"));

    let second = browser.open(&format!("http://localhost:{}/#token=0123456789abcdef0123", relay.port));
    second.wait_for("$('#route').textContent && $('#problem').textContent.includes('wrong or old')");
    assert_eq!(second.value("localStorage['sayso.token']"), served.token);
    tab.wait_for("$('#log').textContent.includes('sonnet')");
    drop(served);
    let served = Served::with(&desk, desk.command(&["serve", "--listen", "0", "--new-token"]));
    relay.mend_to(served.port);
    tab.wait_for("dispatchEvent(new Event('online')) && $('#refusal').textContent");
    assert_eq!(tab.value("document.body.textContent.includes('sonnet')"), false);
}

fn projects_are_changed_during_work_and_a_skill_is_routed_apart_from_its_namesake(browser: &Browser) {
    let desk = Desk::new(NO_MODELS);
    let billing = desk.root.join("billing");
    std::fs::create_dir(&billing).unwrap();
    desk.output(&["project", "add", "billing", "../billing"]);
    let skill = desk.root.join(".claude/skills/reviewer");
    std::fs::create_dir_all(&skill).unwrap();
    std::fs::write(skill.join("SKILL.md"), "---\nname: reviewer\ndescription: Reviews\n---\nReview it.").unwrap();
    desk.output(&["route", "set", "reviewer", "plan", "--skill"]);
    let served = Served::start(&desk);
    let relay = Relay::to(served.port);
    let tab = browser.open(&served.link(relay.port));
    for (project, name, command) in [(&desk.project, "project", "./test.sh"), (&billing, "billing", "./deploy.sh")] {
        desk.script(json!({"permission": command}));
        tab.pick("#pick-project", project.to_str().unwrap());
        tab.reconnect();
        tab.shows("#project", &[name]);
        tab.enter("#text", "ship it");
        tab.shows(".asked pre", &[command]);
    }
    assert_eq!(served.nth("question", 0)["id"], served.nth("question", 1)["id"]);

    // A press now would go to the other project, and answer its question. So nothing of this one is left to press.
    relay.cut();
    tab.pick("#pick-project", desk.project.to_str().unwrap());
    assert_eq!(tab.value("texts('#project, #question button, #log > *, #stop:not([hidden])')"), json!(["project"]));
    relay.mend();
    tab.reconnect();
    tab.shows(".asked pre", &["./test.sh"]);
    tab.click("#question button[value=no]");
    assert_eq!(served.nth("resolved", 0)["room"], desk.project.to_str().unwrap());
    tab.shows("#task-list :is(b, .badge)", &["billing", "needs you", "project", "idle"]);

    tab.click("#details");
    tab.click("summary:has(#pending)");
    let rows = "['/reviewer', 'reviewer'].map((it) => $(`[data-key='phase ${it}']:not([aria-busy])`).value).join()";
    for (row, phase, both) in [("/reviewer", "verify", "verify,reflect"), ("reviewer", "apply", "verify,apply")] {
        tab.pick(&format!("[data-key='phase {row}']"), phase);
        tab.wait_for(&format!("{rows} == {both:?}"));
    }
    let file: Value = serde_json::from_slice(&std::fs::read(desk.home.join("routing.json")).unwrap()).unwrap();
    assert_eq!([&file["skills"]["reviewer"], &file["agents"]["reviewer"]], ["verify", "apply"]);
}

fn a_plan_takes_hasty_edits_once_each_and_is_approved_as_it_is_shown(browser: &Browser) {
    const STEP: &str = "Cache GET /items?page=2 only, and put the team on it 이것도";
    let desk = Desk::new(NO_MODELS);
    desk.script(json!({"say": "PLAN_BEGIN\n1. Read\n2. Write\n3. Test\n4. Ship\nPLAN_END"}));
    let served = Served::start(&desk);
    let tab = browser.open(&served.link(served.port));
    tab.enter("#text", "/plan add caching");
    tab.shows("#plan textarea", &["Read", "Write", "Test", "Ship"]);

    // The second tap comes as the next step slides under the finger.
    tab.fill("#new-step", "Half a st");
    tab.value(
        "new MutationObserver((_, observer) => {
            if (texts('#plan textarea').length == 4) return;
            observer.disconnect();
            const { x, y } = $(`[data-key='cross 3']`).getBoundingClientRect();
            document.elementFromPoint(x + 9, y + 9).dispatchEvent(new MouseEvent('click', { bubbles: true }));
        }).observe($('#steps'), { childList: true })",
    );
    tab.mouse("[data-key='cross 2']", &[Mouse::Down, Mouse::Up]);
    tab.shows("#plan textarea", &["Read", "Test", "Ship"]);
    tab.click("[data-key='down 1']");
    tab.shows("#plan textarea", &["Test", "Read", "Ship"]);
    assert_eq!(tab.value("[document.activeElement.dataset.key, $('#new-step').value]"), json!(["down 1", "Half a st"]));
    tab.value("$('#new-step').focus()");
    tab.press(Key::Escape);

    tab.resize(390, 400);
    tab.fill("[data-key='text 4']", STEP);
    tab.wait_for("$('#scroller').clientHeight > 250");
    tab.photograph();
    desk.script(json!({"say": "Done."}));
    tab.click("#question button[value=approve]");
    desk.nth_received("prompt", 1);
    assert_has(&desk.prompts()[1], &format!("1. Test\n2. Read\n3. {STEP}"));
    tab.shows(".past-plan li", &["Test", "Read", STEP]);
    assert!(served.all("board").is_empty());
}

in_both_browsers! {
    a_destructive_command_leads_its_question_and_an_unfinished_reply_outlives_a_reload_and_a_crash
    the_project_outlives_a_restart_and_only_a_good_token_is_kept
    projects_are_changed_during_work_and_a_skill_is_routed_apart_from_its_namesake
    a_plan_takes_hasty_edits_once_each_and_is_approved_as_it_is_shown
}
