//! What the terminal itself asks and says about leaving.

use sayso_core::language::Language;

pub struct Wording {
    pub(super) still_working: &'static str,
    pub(super) leave: &'static str,
    pub(super) stop: &'static str,
    pub left: &'static str,
}

const ENGLISH: Wording = Wording {
    still_working: "Work is still running. Leave it running, or stop it?",
    leave: "Leave it running",
    stop: "Stop it and quit",
    left: "Any work goes on in the background. Run `sayso` here to come back, or `sayso quit` to end it.",
};

const KOREAN: Wording = Wording {
    still_working: "아직 작업 중이에요. 계속 돌게 둘까요, 멈출까요?",
    leave: "계속 돌게 두기",
    stop: "멈추고 끝내기",
    left: "하던 작업은 백그라운드에서 계속돼요. 여기서 `sayso`로 돌아오거나 `sayso quit`으로 끝낼 수 있어요.",
};

impl Wording {
    pub fn of(language: Language) -> &'static Self {
        match language {
            Language::English => &ENGLISH,
            Language::Korean => &KOREAN,
        }
    }
}
