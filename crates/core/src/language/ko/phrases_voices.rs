//! Korean ways to speak of voices. They join the English rules of the same names.

use crate::grammar::phrasebook::Rule;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("voice-language", "(영어|미국) #en|(한국어|한국말|한국) #ko"),
    ("voice-gender", "(여자|여성) #female|(남자|남성) #male"),
    ("voice-default", "(기본|원래|내장) #default [<voice-language>]"),
    ("voice-best", "[더] (자연스러운|좋은) [<voice-language>]"),
    ("목소리", "목소리|음성|보이스"),
    ("change-voice", "[<voice-language>] (<목소리>|(tts|티티에스|음성) 백엔드|tts|티티에스) <을>
            ((<voice-kind>|<voice-default>|<voice-engine>) [<목소리>] [<로>] (<바꿔>|<해줘>)
            |(변경|설정) <voice-kind> [<로>]|원래대로 #default [<바꿔>|<해줘>])
        |(<voice-kind>|<voice-default>|<voice-best>|<voice-engine>) <목소리> <로> (<바꿔>|<말해>|<해줘>|돌아가 <줘>)
        |(tts|티티에스|음성) 백엔드 <voice> [<로>]"),
    ("which-voice", "[<그거>] (무슨|어떤) 목소리 (야|예요|에요|<이> <있어>|<을> (쓰고 <있어>|쓸 수 <있어>))
        |목소리 목록 <을> [보여 <줘>|<말해>]"),
    ("louder", "[<조금>] 크게 <말해>|[목] 소리 <을> [<조금>] (키워|높여) <줘>|볼륨 <을> [<조금>] (올려|높여) <줘>
        |[목] 소리가 [너무] 작아 [요]"),
    ("quieter", "[<조금>] 작게 <말해>|[목] 소리 <을> [<조금>] (줄여|낮춰) <줘>|볼륨 <을> [<조금>] (내려|낮춰) <줘>
        |[목] 소리가 [너무] 커 [요]"),
    ("pronounce", "{...} (을|를|은|는) _ ({...} (!_ 이라고|라고) (읽어 <줘>|발음 <해줘>)|{...} (!_ 으로|로) 발음 <해줘>
        |원래대로 발음 <해줘>)"),
    ("목소리샘플", "[내|제] <목소리> (샘플|클론 [샘플]|참조)"),
    ("record-sample", "<목소리샘플> <을> [다시|새로] (녹음|캡처|저장|시작) [시작] [<해줘>]
        |(내|제) 목소리 <을> (복제|클론) [<해줘>]"),
    ("cancel-sample", "<목소리샘플> [녹음] <을> (취소|중지|그만) [<해줘>]|(내|제) 목소리 <을> 녹음하지 <마>"),
    ("sample-status", "<목소리샘플> (상태 [확인] [<해줘>|<말해>]|확인 [<해줘>]|<이> <있어> [요])"),
    ("forget-sample", "(내|제) <목소리> 샘플 <을> (지워 <줘>|삭제 [<해줘>])"),
    ("own-voice", "<hesitation>* [네|예|응|맞아 [요]] (내|제|본인) 목소리 (야|예요|에요|입니다|[가] (맞아 [요]|맞습니다))"),
];
