//! Naming a specialist, skill, model or phase, and telling a new task from other talk.

use sayso_core::grammar::{Cast, Dispatch, DispatchReply, UtteranceKind, dispatch, dispatch_reply, kind_of};
use sayso_core::specialist::{Kind, Specialist, built_in};

use super::{check, corpus, sorts};

fn with_cast<T>(read: impl Fn(&Cast) -> T) -> T {
    let mut specialists = built_in();
    let others = [
        "rust-engineer",
        "code-reviewer",
        "team/api_designer",
        "powershell-5.1-expert",
        "cpp-pro",
        "sre-engineer",
        "fpa-analyst",
        "R&D lead",
        "api-tester",
    ];
    let others = others.map(|name| (name, Kind::Specialist)).into_iter();
    for (name, kind) in others.chain(["deploy", "release-notes", "test", "usr"].map(|name| (name, Kind::Skill))) {
        specialists.push(Specialist { name: name.into(), kind, ..specialists[0].clone() });
    }
    let phases = ["plan", "judge", "implement", "write", "verify", "explore", "apply"];
    let models = ["default", "Opus", "claude-sonnet-4-5", "haiku", "gpt-5.4", "fable"];
    read(&Cast::new(&specialists, &phases, models))
}

pub(super) fn read(utterance: &str) -> Option<Dispatch> {
    with_cast(|cast| dispatch(utterance, cast))
}

pub(super) fn read_reply(utterance: &str) -> Option<DispatchReply> {
    with_cast(|cast| dispatch_reply(utterance, cast))
}

#[test]
fn a_named_specialist_gets_the_request_as_it_was_said() {
    check(
        "dispatch",
        &[
            ("Have the reviewer check my last commit.", "Assign(reviewer, check my last commit)"),
            ("Um, can you have the tester cover parse_args()?", "Assign(tester, cover parse_args())"),
            ("ask the architect whether we need a queue?", "Assign(architect, whether we need a queue?)"),
            ("get the Rust engineer to fix the lifetimes", "Assign(rust-engineer, fix the lifetimes)"),
            ("have the C++ pro fix the leak", "Assign(cpp-pro, fix the leak)"),
            ("ask the C plus plus pro why it leaks", "Assign(cpp-pro, why it leaks)"),
            ("have the FP&A analyst check the budget", "Assign(fpa-analyst, check the budget)"),
            ("have the R and D lead review it", "Assign(R&D lead, review it)"),
            ("have the SRE look at the alerts", "Assign(sre-engineer, look at the alerts)"),
            ("have the API check the token", "None"),
            ("have the code reviewer look at it", "Assign(code-reviewer, look at it)"),
            ("have the writer update the README", "Assign(writer, update the README)"),
            ("have dev ops set up CI", "Assign(devops, set up CI)"),
            ("use the debugger agent to find the leak", "Assign(debugger, find the leak)"),
            ("ask the team API designer to add paging", "Assign(team/api_designer, add paging)"),
            ("have the PowerShell 5.1 expert port it", "Assign(powershell-5.1-expert, port it)"),
            ("테스터한테 로그인 테스트 작성해 달라고 해줘", "Assign(tester, 로그인 테스트 작성해)"),
            ("리뷰어, 마지막 커밋 확인해줘", "Assign(reviewer, 마지막 커밋 확인해줘)"),
            ("No, the tester.", "Reassign(tester)"),
            ("no the tester", "Reassign(tester)"),
            ("no, have the debugger do it", "Reassign(debugger)"),
            ("not the reviewer, the tester", "Reassign(tester)"),
            ("리뷰어 말고 테스터", "Reassign(tester)"),
            ("Which specialist for a slow SQL query?", "Which(a slow SQL query)"),
        ],
    );
}

#[test]
fn skills_models_phases_and_routes_are_named() {
    check(
        "dispatch",
        &[
            ("Run the release notes skill.", "Skill(release-notes, None)"),
            ("run the deploy skill on staging", "Skill(deploy, Some(on staging))"),
            ("/deploy  staging --fast", "Skill(deploy, Some(staging --fast))"),
            ("use sonnet to fix it", "OnModel(sonnet, None, fix it)"),
            ("Use Fable to review the diff.", "OnModel(fable, None, review the diff)"),
            ("use GPT 5.4 at extra high effort to find the race", "OnModel(gpt-5.4, Some(xhigh), find the race)"),
            ("fix it, on haiku at low effort", "OnModel(haiku, Some(low), fix it)"),
            ("fix it with haiku", "OnModel(haiku, None, fix it)"),
            ("fix the login bug in the parser on haiku", "OnModel(haiku, None, fix the login bug in the parser)"),
            ("Review my last commit with sonnet please.", "OnModel(sonnet, None, Review my last commit)"),
            ("rename the helper using the haiku model", "OnModel(haiku, None, rename the helper)"),
            ("fix the login bug on haiku", "OnModel(haiku, None, fix the login bug)"),
            ("오타 고쳐줘 하이쿠로", "OnModel(haiku, None, 오타 고쳐줘)"),
            ("use haiku to have the tester run it", "OnModel(haiku, None, have the tester run it)"),
            ("하이쿠로 오타 고쳐줘", "OnModel(haiku, None, 오타 고쳐줘)"),
            ("/phase verify check the diff", "InPhase(verify, check the diff)"),
            ("From now on, use Haiku.", "Route(Model(Some(haiku)))"),
            ("switch to the Opus model", "Route(Model(Some(Opus)))"),
            ("/model openai/gpt-5.4", "Route(Model(Some(openai/gpt-5.4)))"),
            ("let the routing pick the model", "Route(Model(None))"),
            ("이제부터 하이쿠로 해줘", "Route(Model(Some(haiku)))"),
            ("switch to Opus", "None"),
            ("stick with Opus for the audio", "None"),
            ("/model is missing from the URL path", "None"),
            ("/route", "Route(Show)"),
            ("/route ask OFF", "Route(Ask(false))"),
            ("/route set Explore apply", "Route(Set(Explore, apply, project: false))"),
            ("put the deploy skill on the apply phase for this project", "Route(Set(deploy, apply, project: true))"),
            ("/route set reviewer", "Route(Usage)"),
        ],
    );
}

#[test]
fn no_ordinary_request_is_taken_for_dispatch() {
    let lookalikes = "have the tests run|use redis for caching|the reviewer said to rename it|no, the other file
        |/usr/bin is missing|/deployment is down|/route/list returns 404|@override is missing|no, the test|no, the tests
        |have the writer flush after each line|have the writer close the file on drop|let the developer set the timeout
        |let the reviewer see the diff|have the reviewer field default to me|use the debugger to step through it
        |get the debugger to attach|open the explorer|use opus to encode the audio|use opus for the voice channel
        |compare sonnet with opus|make the bot run on haiku|run the evals on haiku|find out why it fails on haiku
        |write a poem on haiku|replace the default with haiku|add a summariser based on haiku|check the prompt with sonnet
        |replace it with opus|why does the eval fail on haiku|write a haiku|use default to fill the gaps|run the test
        |deploy the skill|run the deploy script|show the routes|check the routing table|turn off routing in the proxy
        |create a specialist page for the clinic|which reviewer approved it|add a reviewer to the pull request
        |in the verify phase of the build the tests hang|Developer, tester and admin are the roles|keep the old API
        |리뷰어한테 알림 보내는 기능 추가해줘|디버거로 확인해줘|아니, 테스트|오퍼스로 오디오 인코딩해줘|라우팅 고쳐줘
        |검증 단계에서 에러가 나|개발자 도구 열어줘|리뷰어가 이름 바꾸래";
    let requests = corpus::rows().filter(|(reader, ..)| *reader == "request").map(|(_, said, _)| said);
    let taken = requests.chain(lookalikes.split('|').map(str::trim)).filter_map(|said| Some((said, read(said)?)));
    assert_eq!(taken.collect::<Vec<_>>(), []);
}

#[test]
fn only_a_short_plain_answer_picks_an_option() {
    sorts(
        |said| read_reply(said).is_some(),
        "Keep.|yes, keep it|ask me later|just this project|no, the tester|Judge.|make it verify|yes, create one|여기서만",
        "keep the old API|don't keep it|keep?|write the docs|verify it|not everywhere|create one more test|later than that",
    );
}

#[test]
fn chat_is_no_task() {
    sorts(
        |said| kind_of(said, false) == UtteranceKind::Chat,
        "hello|Thanks, that was really helpful!|good morning, how was your weekend?|what time is it|no|...
        |morning! did you sleep well|phew, what a week, I need a coffee|커피 한잔 하고 올게|merci, tu me sauves la vie
        |I'm going to grab a coffee, be right back|고마워, 오늘 수고했어|오늘 날씨 어때|Merci beaucoup, c'est parfait|Salut, ça va ?",
        "hello, fix the build|thanks, now add a test|write a hello world|what time is the cron job|테스트 고쳐줘
        |merci de corriger le bug|the coffee page is broken|thanks, now frobnicate the zorbs|make it look nice
        |great, the checkout crashes|고마워, 색깔도 바꿔줘",
    );
}

#[test]
fn no_ordinary_request_is_taken_for_chat() {
    let requests = corpus::rows().filter(|(reader, ..)| *reader == "request").map(|(_, said, _)| said);
    let taken: Vec<_> = requests.filter(|said| kind_of(said, false) == UtteranceKind::Chat).collect();
    assert!(taken.is_empty(), "{taken:?}");
}

#[test]
fn a_follow_up_leans_on_a_task_in_hand() {
    sorts(
        |said| kind_of(said, true) == UtteranceKind::FollowUp,
        "and the other file too|why?|try again|commit that|yes|did it work?|what did you change|it still fails|fix them
        |make it shorter|do the same for the signup page|no, use the other file|show me the diff|그것도 고쳐줘|왜?
        |로그아웃도 고쳐줘|et les tests aussi|pourquoi ?|corrige ça|go on|ok go on|go on please|계속해|y|n|2|b|lgtm",
        "write tests for the parser|fix that login bug|why is the build so slow|where is the config loaded|thanks
        |review my last commit|new task, use redis for caching|deploy to staging|how does this project handle auth
        |the app crashes when I open it|로그인 테스트 작성해줘|ajoute une page de connexion",
    );
    assert_eq!(kind_of("commit that", false), UtteranceKind::Task);
}
