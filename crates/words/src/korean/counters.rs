//! Which of Korean's two sets of numerals goes with the word that is counted.

use super::{Korean, particles};
use crate::tokens::Number;
use crate::tongue::Tongue;

const NATIVE: &str = "개 명 번째 번 시간 시 살 마리 가지 줄 군데 곳 건 대 장 권 배 달 잔 칸 쌍 단어 글자 문장 차례 벌 바퀴 자리 사람 \
                      종류 묶음 통 편 판 곡 채 척 겹 갈래 덩어리 조각 문단 문제 파일 줄기 세트 턴 문항 항목";
/// With those that only begin like a native one.
const SINO: &str = "개월 개국 개년 번지 번대 배속 달러 분기 분 초 년 월 일 주일 주 회 차 원 퍼센트 프로 단계 층 위 등 점 도 호 행 열 페이지 쪽 \
                    자 인 세 종 부 바이트 비트 킬로 메가 기가 테라 밀리 픽셀 토큰 라인 코어 스레드 유로 엔";
const MULTIPLES: &str = "백만 천만 십만 천억 백억 십억 만 천 백 억 조";
/// After these, 번 counts times and does not number things.
const ADVERBS: &str = "더 만에 중 정도 이상 이하 넘게 연속 반복 시도 재시도 실행 호출 실패 모두 다 씩 이나 만 까지 의 이내 안에 \
                       발생 재현 눌러 누르 돌려 돌리 돌아 불러 불려 보내 읽어 나타 일어";

/// The counter that `word` begins with, and what is left of it. `is_apart`: a space lies between it and the number.
pub(crate) fn split(word: &str, is_apart: bool) -> Option<(&str, &str)> {
    let all = [NATIVE, SINO, MULTIPLES].into_iter().flat_map(str::split_whitespace);
    let (counter, rest) = word.split_at(all.filter(|it| word.starts_with(it)).map(str::len).max()?);
    let is_own_word = is_apart && (is_multiple(counter) || !rest.is_empty() && !particles::begins(rest));
    (!is_own_word).then_some((counter, rest))
}

pub(crate) fn is_native(counter: &str) -> bool {
    NATIVE.split_whitespace().any(|native| native == counter)
}

pub(crate) fn is_multiple(counter: &str) -> bool {
    MULTIPLES.split(' ').any(|multiple| multiple == counter)
}

/// "3번 시도했어요" is 세 번, and "3번 항목" is 삼 번. `next` is what follows 번, in the same word or the next.
pub(crate) fn counts_times(next: &str, is_joined: bool) -> bool {
    let is_verb =
        next.contains(['했', '해', '하', '됐', '돼', '되', '었', '았', '렸']) || next.ends_with(['요', '다', '까']);
    ADVERBS.split(' ').any(|adverb| next.starts_with(adverb)) || is_verb && !is_joined
}

pub(crate) fn count(number: Number, counter: &str, is_native: bool) -> String {
    let value = number.whole_value().filter(|_| number.decimals.is_empty());
    match (value, counter) {
        (Some(value), "번째") => Korean.ordinal(value),
        (Some(value), "시") => Korean.hour(value),
        (Some(value @ 21..), "시간") => format!("{} {counter}", Korean.cardinal(value)),
        (Some(value), "월") => Korean.month(value),
        (Some(1), "만" | "천" | "백" | "십만" | "백만" | "천만") => counter.to_owned(),
        (Some(value), _) if is_multiple(counter) => Korean.cardinal(value) + counter,
        (Some(value), _) if is_native => format!("{} {counter}", Korean.native(value)),
        (Some(value), _) => format!("{} {counter}", Korean.cardinal(value)),
        (None, _) => format!("{} {counter}", Korean.number(number)),
    }
}
