//! Dispatch for a session in Claude Code's own terminal.

use sayso_core::dispatch::Gate;
use sayso_core::language::Language;
use sayso_core::plugin::{Answered, Mod, Obeyed, Plugin, Remark, Routed, Session, Site, users_words};
use sayso_core::routing::{Edit, RowKey, Scope, Table};
use sayso_core::specialist::{Index, Likeness, Origin, Specialist, Task, built_in, kind_of};

const OWN: Option<&str> = Some("claude-opus-5-6[1m]");

struct Terminal {
    session: Session,
    table: Table,
    roster: Vec<Specialist>,
    gate: Gate,
    language: Language,
    now: u64,
}

impl Terminal {
    fn new() -> Self {
        let table = Table::default().in_repository(Some("example.com/me/shop".into()));
        Self {
            session: Session::default(),
            table,
            roster: built_in(),
            gate: Gate::Learn,
            language: Language::English,
            now: 0,
        }
    }

    fn with_agent(name: &str, origin: Origin) -> Self {
        let mut terminal = Self::new();
        let path = Some(format!("/somewhere/.claude/agents/{}.md", name.trim_start_matches("project-")).into());
        terminal.roster.push(Specialist { name: name.into(), origin, path, ..built_in().remove(0) });
        terminal
    }

    fn plugin(&mut self) -> Plugin<'_> {
        let Self { session, table, roster, gate, language, now } = self;
        Plugin { session, table, roster, claude_folder: None, gate: *gate, language: *language, now: *now }
    }

    /// Gives each answer in turn. Returns the questions, and the route in the end.
    fn use_site(&mut self, site: &Site, answers: &[Option<&str>]) -> (Vec<String>, String) {
        let (mut routed, mut questions) = (self.plugin().route(site, OWN, true), Vec::new());
        for answer in answers {
            let dialog = routed.dialog.expect("a question");
            assert!((2..=4).contains(&dialog.options.len()));
            questions.push(format!("{} [{}]", dialog.question, dialog.options.join("|")));
            routed = match self.plugin().answer(site, OWN, &dialog.step, *answer) {
                Answered::Routed(routed) => routed,
                Answered::Write(edits) => {
                    edits.iter().for_each(|edit| self.table = self.table.after(edit));
                    self.plugin().route(site, OWN, false)
                }
            };
        }
        assert_eq!(routed.dialog, None);
        (questions, runs_on(routed))
    }

    fn headless(&mut self, site: &Site) -> String {
        runs_on(self.plugin().route(site, OWN, false))
    }

    fn prompt(&mut self, text: &str) -> String {
        let ranking = Index::new(&self.roster).rank(&Task::read(text), &Likeness::default());
        let kind = kind_of(text, self.session.has_task());
        let Remark { for_model, .. } =
            self.plugin().prompted(text, kind, Some(&ranking), |it| it.prompt.clone(), Mod::Interactive);
        for_model.join("\n")
    }
}

fn runs_on(routed: Routed) -> String {
    [routed.model, routed.effort].map(|part| part.unwrap_or("-".into())).join(" ")
}

fn sub_agent(name: &str) -> Site {
    Site::SubAgent { name: name.into(), model: None, effort: None }
}

fn phase(name: &str) -> Site {
    Site::Phase { name: name.into() }
}

#[test]
fn keep_is_asked_once_with_the_real_route() {
    let mut terminal = Terminal::new();
    let (questions, route) = terminal.use_site(&sub_agent("Explore"), &[Some("Keep")]);
    assert_eq!(questions, ["The Explore sub-agent, on Sonnet at medium effort. Keep that? [Later|Keep|Change]"]);
    assert_eq!(route, "sonnet medium");
    terminal.session = Session::default();
    assert_eq!(terminal.use_site(&sub_agent("Explore"), &[]).1, "sonnet medium");
}

#[test]
fn a_change_is_picked_or_typed_and_then_scoped() {
    let mut terminal = Terminal::new();
    let answers = ["Change", "More phases", "judge: Opus at extra high effort", "This project only"].map(Some);
    let (questions, route) = terminal.use_site(&sub_agent("Explore"), &answers);
    assert!(questions[2].contains("|judge: Opus at extra high effort|"), "{questions:?}");
    assert!(questions[3].ends_with("this project only? [Later|Everywhere|This project only]"), "{questions:?}");
    assert_eq!(route, "opus xhigh");
    assert_eq!(terminal.use_site(&sub_agent("Plan"), &[Some("Mechanical"), Some("Everywhere")]).1, "haiku low");

    terminal.table = terminal.table.in_repository(None);
    assert_eq!(terminal.use_site(&sub_agent("Explore"), &[]).1, "sonnet medium");
    assert_eq!(terminal.use_site(&sub_agent("Plan"), &[]).1, "haiku low");
    assert_eq!(terminal.use_site(&sub_agent("tester"), &[Some("apply")]).1, "sonnet low");
}

#[test]
fn whatever_picks_nothing_is_later_and_writes_nothing() {
    let unanswered: [&[_]; 4] = [&[None], &[Some("Later")], &[Some("hm")], &[Some("plan"), None]];
    for answers in unanswered {
        let mut terminal = Terminal::new();
        assert_eq!(terminal.use_site(&sub_agent("Explore"), answers).1, "sonnet medium");
        assert_eq!(terminal.table, Terminal::new().table);
        terminal.use_site(&sub_agent("Explore"), &[]);
        assert!(matches!(terminal.plugin().obey("pending"), Obeyed::Shown(text) if text.contains("put off")));
    }
}

#[test]
fn a_session_asks_three_times_at_most_and_in_its_language() {
    let mut terminal = Terminal { language: Language::Korean, ..Terminal::new() };
    for name in ["plan", "apply", "write"] {
        assert!(terminal.use_site(&phase(name), &[Some("유지")]).0[0].ends_with("[나중에|유지]"));
        assert!(terminal.table.phase_decided(name));
    }
    assert_eq!(terminal.use_site(&phase("verify"), &[]).1, "sonnet xhigh");
}

#[test]
fn a_named_model_stays_unless_it_is_forbidden() {
    let named = |name: &str, model: Option<&str>, effort: Option<&str>| {
        let site = Site::SubAgent { name: name.into(), model: model.map(Into::into), effort: effort.map(Into::into) };
        Terminal::new().headless(&site)
    };
    assert_eq!(named("Explore", Some("haiku"), None), "- -");
    assert_eq!(named("Explore", None, Some("max")), "sonnet max");
    assert_eq!(named("Explore", Some("fable"), None), "sonnet medium");
    assert_eq!(named("general-purpose", Some("fable"), None), "opus -");
    assert_eq!(named("general-purpose", None, None), "- -");
}

#[test]
fn a_projects_own_agent_gets_no_row_and_the_users_is_offered_one() {
    assert_eq!(Terminal::with_agent("Explore", Origin::Project).use_site(&sub_agent("Explore"), &[]).1, "- -");
    assert_eq!(Terminal::with_agent("project-tester", Origin::Project).use_site(&sub_agent("tester"), &[]).1, "- -");
    let mut terminal = Terminal::with_agent("auditor", Origin::User);
    assert_eq!(terminal.headless(&sub_agent("auditor")), "- -");
    assert_eq!(terminal.use_site(&sub_agent("auditor"), &[Some("Keep")]).1, "opus xhigh");
}

#[test]
fn a_skill_with_a_row_holds_through_follow_ups() {
    let mut terminal = Terminal::new();
    let skill = |is_the_projects| Site::Skill { name: "tidy".into(), is_the_projects };
    let prompt = |text: &str| Site::Prompt { text: text.into() };
    assert_eq!(terminal.use_site(&skill(false), &[]).1, "- -");
    let row = Edit::Change { row: RowKey::skill("tidy"), to: "mechanical".into(), scope: Scope::Everywhere };
    terminal.table = terminal.table.after(&row);
    assert_eq!(terminal.headless(&skill(true)), "- -");
    assert_eq!(terminal.headless(&skill(false)), "haiku low");
    assert_eq!(terminal.headless(&prompt("and the other file too")), "haiku low");
    assert_eq!(terminal.headless(&prompt("Design a new billing service")), "- -");
    assert_eq!(terminal.headless(&prompt("and the other file too")), "- -");
}

#[test]
fn the_main_loop_keeps_its_own_variant_and_steps_past_a_rate_limit() {
    let mut terminal = Terminal::new();
    assert_eq!(terminal.headless(&phase("plan")), "- xhigh");
    terminal.plugin().rate_limited();
    assert_eq!(terminal.headless(&phase("plan")), "sonnet xhigh");
    terminal.now = 3600;
    assert_eq!(terminal.headless(&phase("plan")), "- xhigh");
}

#[test]
fn off_routes_nothing_and_proposes_nobody() {
    let mut terminal = Terminal::new();
    terminal.plugin().obey("off");
    assert_eq!(terminal.use_site(&sub_agent("Explore"), &[]).1, "- -");
    assert!(terminal.plugin().route(&phase("plan"), OWN, true).result.unwrap().contains("off"));
    assert_eq!(terminal.prompt("Review the last commit"), "");
}

#[test]
fn the_net_reminds_once_and_only_of_uncovered_writes() {
    let mut terminal = Terminal::new();
    assert_eq!(terminal.prompt("hello"), "");
    terminal.session.wrote_files(true);
    assert_eq!(terminal.prompt("thanks"), "");
    terminal.session.wrote_files(false);
    assert!(terminal.prompt("thanks").starts_with("sayso reminder"));
    assert_eq!(terminal.prompt("thanks"), "");

    let proposal = terminal.prompt("Review the last commit");
    assert!(proposal.contains("specialist reviewer") && proposal.contains("phase reflect"), "{proposal}");
    for follow_up in ["and the other file too", "/tidy", "thanks"] {
        terminal.session.wrote_files(false);
        assert_eq!(terminal.prompt(follow_up), "");
    }
}

#[test]
fn claude_codes_own_news_is_not_a_prompt() {
    assert_eq!(users_words("<task-notification>\n<status>completed</status>\n</task-notification>\nRead it."), None);
    assert_eq!(users_words("[sayso] Go on."), None);
    assert_eq!(users_words("<system-reminder>Mind the time</system-reminder>\n"), None);
    assert_eq!(users_words("<div>hello</div> is not centred"), Some("<div>hello</div> is not centred"));
    let noted = "<ide_opened_file>The user opened a.rs</ide_opened_file>\n<system-reminder>!</system-reminder> thanks";
    assert_eq!(users_words(noted), Some("thanks"));
}

#[test]
fn what_was_written_with_the_plugin_off_is_not_brought_up_later() {
    let mut terminal = Terminal::new();
    terminal.plugin().obey("off");
    terminal.session.wrote_files(false);
    terminal.plugin().obey("on");
    assert_eq!(terminal.prompt("thanks"), "");
}
