//! Korean at a permission, beyond a plain answer.

use crate::grammar::phrasebook::Rule;

/// Other words for what an action does, and for what it does that to.
#[rustfmt::skip]
pub(super) const VERBS: &[(&str, &str)] = &[
    ("test", "테스트|파이테스트"), ("lint", "린트|린터"), ("format", "포맷"), ("build", "빌드|컴파일"), ("install", "설치|깔아"),
    ("push", "푸시|푸쉬|올려|에 푸시|에 올려|으로 푸시|으로 올려"), ("pull", "풀|당겨"), ("commit", "커밋"), ("merge", "머지|병합"), ("edit", "수정|변경|적용|고쳐|바꿔"),
    ("create", "생성|만들어|추가"), ("delete", "삭제|지워"), ("move", "이동|옮겨"), ("copy", "복사"), ("read", "읽어"),
    ("search", "검색|찾아"), ("fetch", "가져와|받아"), ("main", "메인"), ("master", "마스터"), ("origin", "오리진"),
];

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("restating-word", "<그거>|그대로|바로|파일|명령어|실행|진행|돌려|돌리자|<해줘>|봐|줘|주세요|[해] 도 (돼|됩니다|좋아)|하고|!_ (을|를|요)|고마워"),
    ("proviso", "근데|그런데|하지만|다만|단 _|대신|말고|빼고|안 _|나중에|이따|내일|먼저|우선|잠깐|<digits> (분|시)
        |<word> (면|되|만|후에|뒤에|다음에|전에|때|나서|말고|빼고|지 <마>) [요] _"),
    ("other-order", "[...] <word> (<해줘>|줘|주세요|돌려|올려|지워|고쳐|바꿔|만들어)"),
    ("something-more", "그리고|강제로|!<name> <word> (에|으로|로|도) _|<name> 하고 !<name> <word>"),

    ("asks-why", "<hesitation>* [<그거>|그게|이게] (왜 [필요해|필요한데|필요한 거야|해|하는데|하는 거야|하려는 거야|그래]|이유 <이> <뭐야>|뭐 (때문에|하려고)) [요]"),
    ("asks-details", "<hesitation>* ((뭘|뭐|뭐를|어디를|어디|어떻게) (바꾸|고치|수정하|하|실행하|지우) (는데|는 건데|는 거야|려는 거야|려고|려는 건데)
        |(무슨|어떤) (변경|수정|파일|명령|명령어|내용) (이야|인데|야)|(변경|수정) [내용|사항] (<이> <뭐야>|<을> <말해>)|자세히 [<말해>]) [요]"),
    ("asks-a-value", "<hesitation>* [커밋] (제목 #title|(메시지|메세지) #message|본문 #body) (<이> [<뭐야>]|<을> <말해>) [요]"),
    ("about-the-action", "<hesitation>* (<그거>|그게|이게|안전|위험|어디로|어디에|어디다
        |(어느|어떤|무슨) (브랜치|파일|폴더|패키지|버전|서버|디비|저장소) [로|으로|에|를|을]) [<word>] [...]"),
    ("asks-a-reason", "왜|이유|필요"),
];
