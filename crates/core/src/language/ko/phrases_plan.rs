//! What can be said in Korean about an open plan.

use crate::grammar::PlanCommand::{self, *};
use crate::grammar::meanings::{ADD, CHANGE, MOVE, READ_STEP, SKIP};
use crate::grammar::phrasebook::Meaning::Is;
use crate::grammar::phrasebook::{Entry, Rule};

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("step", "(step|스텝|단계) (<한자수>|<cardinal>) [번]|<한자수> (번 [단계|스텝]|단계|스텝)|<ordinal> [단계|스텝|거]
        |첫 #1 단계"),
    ("단계들", "(<step>|<digits>) ([이랑|랑|하고|과|와|그리고] (<step>|<digits>)|(부터|에서) #through <step> [까지])*"),
    ("자리", "<step> [바로] ((다음|뒤|후|이후) #after|(앞|전|이전) #before) [에|으로|로]
        |[맨|제일] ((마지막|끝|뒤) #end|(처음|앞) #start) (에|으로|로)"),
    ("추가", "((추가|삽입) [<해줘>]|넣어 <줘>|넣자)"),
];

#[rustfmt::skip]
pub(super) const PLAN: &[Entry<PlanCommand>] = &[
    (Is(Approve), "[<yes-word>] ([이|그] 계획 [대로|<을>] ((실행|진행|승인) [<해줘>]|<해줘>)|시작 [<해줘>]|가자
            |<go-ahead>|<confirm>)"),
    (Is(Hold), "<opening>* ([아직] (실행|진행|승인|시작) [은|는] (하지 <마>|안 (돼|해))|[아직] 하지 <마>
            |아직 [아니야|안 돼|이야]|안 돼|보류 [<해줘>]|기다려 <줘>|잠깐만|잠시만)"),
    (Is(Cancel), "<opening>* [[이|그] 계획 <을>] ((취소|그만|중지|폐기) [<해줘>]|그만 둬|없던 걸로 [<해줘>])"),
    (Is(ReadAgain), "<opening>* ([계획 <을>] [처음부터] (다시|한번 더) <말해>|[다시] 계획 <을> <말해>
            |계획 <이> <뭐야>)"),
    (READ_STEP, "<opening>* <step> (<을> [다시] <말해>|<이> <뭐야>)"),
    (SKIP, "<opening>* <단계들> <을> ((건너뛰어|건너 띄어|빼|지워|넘어가) <줘>|건너뛰자|건너뛰기|건너뛰세요|빼자
            |(생략|삭제|제외|제거|스킵|취소) [<해줘>]|하지 <마>|필요 없어|(안 해|빼|건너뛰어) 도 돼)"),
    (MOVE, "<opening>* <step> <을> (<자리> ((옮겨|보내) <줘>|옮기자|이동 [<해줘>]|<해줘>)
            |[제일|맨] 먼저 #start <해줘>)"),
    (CHANGE, "<opening>* <step> <을> {...} <로> (<바꿔>|(수정|교체) [<해줘>])"),
    (ADD, "<opening>* (<자리> {...} [을|를|도] <추가>|{...} [을|를|도] _ <자리> <추가>)"),
    (ADD, "<opening>* (계획에 {...} [을|를|도]|{...} _ 단계 [를|도]) <추가> #end"),
];
