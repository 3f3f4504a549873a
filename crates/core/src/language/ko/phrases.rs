//! What a Korean speaker can say to sayso: here, the words that all kinds of phrase share, and kinds of talk.
//!
//! `grammar/pattern.rs` describes the notation.

use super::{phrases_commands, phrases_dispatch, phrases_kinds, phrases_plan, phrases_replies, phrases_voices};
use crate::grammar::phrasebook::{Phrases, Rule};

pub(crate) const PHRASES: Phrases = Phrases {
    rules: &[
        WORDS,
        TALK,
        phrases_commands::RULES,
        phrases_replies::RULES,
        phrases_voices::RULES,
        phrases_plan::RULES,
        super::phrases_outside::RULES,
        phrases_dispatch::RULES,
        phrases_kinds::RULES,
        super::phrases_senses::RULES,
        super::phrases_permissions::RULES,
        super::phrases_day::RULES,
        super::phrases_addressing::RULES,
        super::phrases_tasks::RULES,
    ],
    asides: "좀 그냥 제발 한번만 한번 이제 지금",
    commands: phrases_commands::COMMANDS,
    replies: phrases_replies::REPLIES,
    plan: phrases_plan::PLAN,
    dispatch: phrases_dispatch::DISPATCH,
    dispatch_replies: phrases_dispatch::REPLIES,
    senses: super::phrases_senses::SENSES,
    verbs: super::phrases_permissions::VERBS,
    letter_names: LETTER_NAMES,
};

#[rustfmt::skip]
const WORDS: &[Rule] = &[
    // These two may surround an approval, so they hold nothing that negates, doubts or asks.
    ("hesitation", "(음|어|아|으음|흠|에|저기요|저기|저|자|그) _|그럼|그러면|그냥|좀|일단|세이소"),
    ("courtesy", "요|좀|부탁해 [요]|부탁합니다|부탁드려요|부탁드립니다|고마워 [요]|감사합니다"),
    ("opening", "이제|제발|야|아니 [야|요]|잠깐 [만] [요]|네|응|그래|좋아|오케이|알겠어|알았어|미안 [한데]|됐어|됐고
        |혹시|그리고|아이고|앗|근데|있잖아|그러니까|(이제|지금) 부터 [는]|앞으로 [는]"),
    ("closing", "제발|이제"),
    // What follows a verb such as 멈춰 to make it a request. None of these asks for a fact or forbids.
    ("줘", "[줘|주세요|줄래|주실래요|주십시오|주라|주겠어|주시겠어요|줄 수 있어|봐 [줘|주세요]|보세요|볼래|보자|라
            |줬으면 좋겠어] [요]"),
    ("해줘", "(해 <줘>|하세요|하자|하십시오|합시다|할게 [요]|할래 [요]|시켜 <줘>)"),
    ("바꿔", "[다시] (바꿔 <줘>|바꾸자|바꾸세요|(전환|변경|설정) [<해줘>])"),
    ("켜", "(켜 <줘>|켜자|켜세요|켜기|온|활성화 [<해줘>])"),
    ("꺼", "(꺼 <줘>|끄자|끄세요|끄기|오프|(비활성화|해제) [<해줘>])"),
    ("말해", "(말해|말씀해|얘기해|이야기해|읽어|들려|알려) <줘>"),
    ("마", "(마|마라|말아 <줘>|마세요|마십시오|말자) [요]"),
    ("뭐야", "뭐야|뭐예요|뭐에요|뭐지|뭐죠|뭐였지|뭐였어|뭔데|뭔가요|뭐"),
    ("있어", "있어|있나|있니|있지|있죠|있습니까"),
    ("을", "[을|를|은|는]"),
    ("이", "[이|가|은|는]"),
    ("로", "으로|로"),
    ("그거", "(그거|이거|그것|이것|그걸|이걸|그건|이건) <을>"),
    ("조금", "(조금|좀|약간|더|훨씬) [만] [더]"),
    ("particle", "(으로|로|한테|에게|을|를|은|는|가|의|랑|와|과) _"),
    ("vocative", "야|아|님|씨"),
    ("negation", "안|않음|않기|없이|없음|말고|아니요|아니오"),
    ("objection", "아니 [요|야]|아뇨|멈춰|그만|잠깐 [만]|취소|중지|[하지] <마>"),
    ("한자수", "<digits>|십일 #11|십이 #12|일 #1|이 #2|삼 #3|사 #4|오 #5|육 #6|칠 #7|팔 #8|구 #9|십 #10"),
    ("cardinal", "하나 #1|둘 #2|셋 #3|넷 #4|다섯 #5|여섯 #6|일곱 #7|여덟 #8|아홉 #9|열 #10"),
    ("ordinal", "(첫 #1|두 #2|세 #3|네 #4|<cardinal>) (번째|째)|마지막 #last"),
];

#[rustfmt::skip]
const TALK: &[Rule] = &[
    ("hum", "음|으음|흠|어|아|오|으흠"),
    ("murmur-word", "응|네|예|넵|그래 [요]|그렇지|그렇죠|그렇구나|그렇군 [요]|맞아 [요]|아하|오케이|좋아 [요]
        |알겠어 [요]"),
    ("pleasantry", "안녕 [하세요|하십니까|히 계세요|히 가세요]|하이|여보세요|좋은 아침 [이야|이에요|입니다]|반가워 [요]
        |반갑습니다|[정말|진짜|너무] (고마워 [요]|고맙습니다|감사합니다|감사해 [요])|땡큐
        |(수고|고생) (했어 [요]|하셨습니다|해 [요]|많았어)|잘 (했어|자|가|있어|지내|지냈어) [요]
        |(내 말|제 말|잘) 들려 [요]|들려 [요]|[너] 누구 (야|니|세요)|거기 있어 [요]|최고야|내일 봐"),
    ("question", "[...] _ (왜|뭐|뭘|뭔|무슨|무엇|어떻게|어디|언제|누가|누구|어느|어떤|얼마나|몇) [<hangul-rest>]
        |... (나요|까|까요|(인|는|은|건|한|운|른) 가 [요]|는지|니|냐)|... 설명 <해줘>"),
    ("hangul-rest", "[야|지|예요|죠|서|에|가|를|고] [...]"),
    ("polite-order", "!(... (설명해|알려|말해)) ...
            (줄래|주실래|주겠어|주시겠어|줄 수 있어|줄 수 있나|주실 수 있나|줘|주세요) [요]"),
    ("about-running-work", "[<word>]* (하고 있는|하는 (거|중)|하던|고치고 있는|실행 중인|빠뜨렸) [<word>] [...]"),
    ("correction", "<hesitation>* ((아니 [야|요]|아니 아니|아뇨|잠깐 [만] [요]|그게 아니라|그게 아니고|대신 [에]|단|다만
            |근데) ...|... (말고|아니라|아니고|대신 [에]) ...
            |... (지 [는|도] <마>|지 말고|면 안 (돼|됩니다) [요]|(그대로|그냥) (둬|놔둬|두세요) <줘>|유지 <해줘>
            |(빼고|없이) <해줘>|야 (돼|해|합니다) [요]))"),
];

#[rustfmt::skip]
const LETTER_NAMES: &[(&str, &str)] = &[
    ("대문자", "^"), ("소문자", ""), ("언더스코어 언더바 밑줄", "_"), ("대시 하이픈", "-"), ("점 닷 쩜", "."), ("에이", "a"),
    ("비", "b"), ("씨 시", "c"), ("디", "d"), ("이", "e"), ("에프", "f"), ("지", "g"), ("에이치", "h"), ("아이", "i"),
    ("제이", "j"), ("케이", "k"), ("엘", "l"), ("엠", "m"), ("엔", "n"), ("오", "o"), ("피", "p"), ("큐", "q"),
    ("알 아르", "r"), ("에스", "s"), ("티", "t"), ("유", "u"), ("브이", "v"), ("더블유", "w"), ("엑스", "x"),
    ("와이", "y"), ("제트", "z"),
];
