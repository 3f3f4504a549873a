//! What can be said in Korean about specialists, skills, models and routes.

use crate::grammar::Dispatch::{self, CreateSpecialist, Route};
use crate::grammar::DispatchReply::{self, *};
use crate::grammar::RouteCommand::{Ask, Check, Enabled, Model, Pending, Reload, Show};
use crate::grammar::meanings::PIN_MODEL;
use crate::grammar::meanings::{ASSIGN, FORGET, IN_PHASE, ON_MODEL, PICK, REASSIGN, SET_ROW, SKILL, WHICH};
use crate::grammar::phrasebook::Meaning::Is;
use crate::grammar::phrasebook::{Entry, Rule};

/// The Korean for the name of a specialist, skill, phase or model. sayso itself says the first.
#[rustfmt::skip]
pub(crate) const NAMES: &[(&str, &[&str])] = &[
    ("developer", &["개발자", "디벨로퍼"]), ("architect", &["아키텍트", "설계자"]),
    ("reviewer", &["리뷰어", "검토자", "코드 리뷰어"]), ("tester", &["테스터"]), ("debugger", &["디버거"]),
    ("writer", &["문서 작성자", "작성자", "라이터", "작가"]), ("devops", &["데브옵스", "데브옵스 엔지니어"]),
    ("explorer", &["탐색가", "탐색자", "익스플로러"]), ("deploy", &["배포", "디플로이"]),
    ("plan", &["계획", "플랜"]), ("reflect", &["숙고", "리플렉트"]), ("orchestrate", &["조율", "오케스트레이트"]),
    ("escalate", &["에스컬레이트", "심층 진단"]), ("judge", &["심사", "판정", "저지"]), ("implement", &["구현"]),
    ("write", &["작성", "글쓰기"]), ("verify", &["검증"]), ("explore", &["탐색"]), ("apply", &["적용"]),
    ("mechanical", &["단순 작업", "메커니컬"]),
    ("opus", &["오퍼스", "오푸스"]), ("sonnet", &["소넷", "소네트"]), ("haiku", &["하이쿠"]), ("fable", &["페이블"]),
];

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("specialist-noun", "전문가|에이전트|님"),
    ("everyday-specialist", "(디버거|개발자|작성자|작가|라이터|익스플로러) !<specialist-noun>"),
    ("effort", "(최소|미니멀) #minimal|(낮은|낮음|로우) #low|(중간|보통|미디엄) #medium|(아주|매우) (높은|높음) #xhigh
        |(높은|높음|하이) #high|(최대|최고|맥스) #max"),
    ("강도로", "(<effort> (강도|노력|추론)|(강도|노력|추론) <effort>) <로>"),
    ("페이즈", "(<phase> (페이즈|단계))"),
    ("model-chosen", "(<opening>|<no-word>)* [<그거>|이번엔|이번에는] <model> [모델] [<로> [<해줘>|<바꿔>|가자|돌려 <줘>]|<을> 써 <줘>] [요]"),
    ("라우팅", "라우팅 (테이블|표)|모델 라우팅"),
    ("a-row", "<skill> 스킬"),
    ("project-only", "(이|이번|현재) (프로젝트|저장소) (만|에서만|에만|에서)|여기 (만|서만|에서만)"),
    ("all-projects", "(모든|전체) (프로젝트|곳) [에서|에]|어디서나|어디서든|전부 [다]|전체 [에]|모두"),
    ("about-sound", "[<word>]* (오디오|코덱|인코딩|압축|음성)"),
    ("만들어", "(만들어 <줘>|만들자|만드세요|(생성|추가) [<해줘>])"),
    ("맡겨", "((맡겨|넘겨|시켜) <줘>|맡기자|넘기자)"),
];

#[rustfmt::skip]
pub(super) const DISPATCH: &[Entry<Dispatch>] = &[
    (Is(Route(Show)), "<라우팅> <을> (보여 <줘>|<말해>)"),
    (Is(Route(Pending)), "[아직] (안 정한|정하지 않은|보류한|미정인) (라우팅|라우트) <을> (보여 <줘>|<말해>)"),
    (Is(Route(Enabled(true))), "모델 라우팅 <을> [다시] <켜>"),
    (Is(Route(Enabled(false))), "모델 라우팅 <을> <꺼>"),
    (Is(Route(Ask(false))), "(라우팅|모델) <을> ((묻지|물어보지) <마>|그만 <물어봐>|질문 <을> <꺼>)"),
    (Is(Route(Ask(true))), "(라우팅|모델) <을> (다시 <물어봐>|질문 <을> <켜>)"),
    (PIN_MODEL, "(앞으로 [는]|이제부터 [는]|계속) <the-model> (<로> <해줘>|<을> 써 <줘>)|<the-model> <로> 고정 [<해줘>]"),
    (Is(Route(Model(None))), "모델 <을> (자동으로|알아서) 골라 <줘>|모델 고정 <을> (풀어 <줘>|해제 [<해줘>])"),
    (Is(Route(Reload)), "<라우팅> <을> (다시 (읽어|불러와) <줘>|(리로드|새로 고침) [<해줘>])"),
    (Is(Route(Check)), "모델 라우팅 <을> (점검|확인|검사) [<해줘>]"),
    (Is(CreateSpecialist), "[새|새로운] 전문가 <을> [하나|한 명] [새로] <만들어>"),
    (SET_ROW, "[<project-only> #project] <a-row> <을> <페이즈> <로> <바꿔>"),
    (FORGET, "<a-row> [의] (라우팅|라우트) <을> 잊어 <줘>"),
    (REASSIGN, "(아니 [야|요]|아뇨|그게 아니라|그거 말고|<the-specialist> (말고|[가|이] 아니라)) <the-specialist>
            [<한테>|<로> [<해줘>|<바꿔>]|(가|이) <해줘>|요|야]
        |[<그거>|<the-specialist> 말고] <the-specialist> <한테> [<그거>] <맡겨>|<unmistakable-specialist> <로> <바꿔>"),
    (WHICH, "#order {...} (은|는|에는|에|_) (어떤|어느|무슨) 전문가 <이>
            ((좋아|좋을까|맞아|맞을까|맡아|맡지|필요해|해야 해|야) [요]|<한테> (맡길까|맡겨야 해) [요])"),
    (SKILL, "<skill> 스킬 (<을> ((실행|사용) [<해줘>]|(돌려|써) <줘>)|(로|<을> (써서|사용해서|실행해서)) {...})"),
    (ASSIGN, "<the-specialist> ((<한테>|보고|더러) (<물어봐> {...}|{...} <물어봐>
                |{...} (달라고|주라고) (<해줘>|부탁해 <줘>|전해 <줘>|<말해>)|{... 라고} (<해줘>|시켜 <줘>|전해 <줘>|<말해>)
                |{...} _ (시켜|맡겨|부탁해) <줘>)
            |<을> (시켜서|불러서) {...})|<specialist> (<vocative> _|,) {... (<해줘>|줘|주세요)}"),
    (ON_MODEL, "<the-model> (<로> [<강도로>]|<강도로>|<을> (써서|사용해서)) _ !<about-sound>
            !((바꿔|바꾸|전환|교체|(변경|설정) <해줘>) [...]) {... (<해줘>|줘|주세요|봐)}
        |<the-model> <한테> ({...} <물어봐>|{...} 달라고 <해줘>|{...} _ (시켜|맡겨) <줘>)
        |!<about-sound> ({...} ,|{... (줘|주세요|봐)} _) <the-model> (<로> [<강도로>]|<강도로>) [<해줘>]"),
    (IN_PHASE, "<phase> (페이즈 (로|에서) _|단계로 ,) !((<바꿔>|넘어가 <줘>) $) {...}"),
];

#[rustfmt::skip]
pub(super) const REPLIES: &[Entry<DispatchReply>] = &[
    (Is(Keep), "[<yes-word>] ([그대로] 유지 [<해줘>]|(그대로|이대로) [(둬|놔둬|가|써) <줘>|두세요|가자])"),
    (Is(Later), "(나중에|다음에|이따가) [<해줘>|<물어봐>|(정할게|정하자) [요]]"),
    (Is(Later), "이번 [한 번] 만 [<해줘>]"),
    (Is(OtherPhase), "[<no-word>] (다른 (모델|단계|페이즈) [<로> [<해줘>|<바꿔>]]|(모델|단계) <을> <바꿔>)"),
    (Is(OtherSpecialist), "[<no-word>] 다른 전문가 [<로> [<해줘>|<바꿔>]|<한테> [<맡겨>]]"),
    (Is(Everywhere), "<all-projects> [적용] [<해줘>|<바꿔>]"),
    (Is(ThisProject), "(<project-only>|이 프로젝트) [적용] [<해줘>|<바꿔>]"),
    (Is(Anyway), "(그래도|그냥|[전문가] 없이) ((진행|계속) [<해줘>]|<해줘>)|계속 [진행] [<해줘>]"),
    (Is(Create), "[<yes-word>] [새|새로운] [전문가 <을>] [하나] [새로] <만들어>"),
    (PICK, "[<no-word>] (<페이즈>|<phase>|<the-specialist>) (<로> [<해줘>|<바꿔>|가자]|<한테> [<맡겨>]|이요|입니다)
        |[<no-word>] <페이즈>"),
];
