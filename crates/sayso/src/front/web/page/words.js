// All that the page itself says, in English and Korean. Those named "say..." are commands that the room understands.

const WORDS = {
  details: ["Agent, routing and settings", "에이전트, 라우팅, 설정"],
  conversation: ["Conversation", "대화"],
  lockedTitle: ["This page needs its link", "링크가 필요해요"],
  lockedHelp: [
    "Open the link that sayso printed as it started, or paste it here.",
    "sayso가 시작할 때 보여 준 링크를 열거나 여기에 붙여 넣으세요.",
  ],
  token: ["Link or token", "링크 또는 토큰"],
  open: ["Open", "열기"],
  welcomeTitle: ["What shall we work on?", "무엇부터 할까요?"],
  welcomeHelp: [
    "Talk as you would to a colleague, and interrupt whenever you like.",
    "동료에게 말하듯 이야기하세요. 언제든 말을 끊어도 돼요.",
  ],
  examples: [
    "Run the tests and fix what fails|Explain how this project is laid out|What can I say?",
    "테스트 돌리고 실패한 거 고쳐줘|이 프로젝트 구조 설명해줘|도움말",
  ],
  earlier: ["Show earlier", "이전 대화 보기"],
  latest: ["Go to the latest", "최신 대화로"],
  you: ["You", "나"],
  cutShort: ["cut short", "중단됨"],
  unsent: ["Will be sent when the connection is back", "다시 연결되면 보낼게요"],
  copy: ["Copy", "복사"],
  started: ["running", "실행 중"],
  done: ["done", "완료"],
  failed: ["failed", "실패"],
  ended: ["ended", "끝남"],
  moreSteps: ["{count} earlier steps", "이전 작업 {count}개"],
  tokens: ["{input} in, {output} out", "입력 {input}, 출력 {output}"],
  changes: ["Changes", "변경 사항"],
  sources: ["Sources", "출처"],
  withdrawn: ["Withdrawn", "철회됨"],
  declined: ["Declined", "거절됨"],
  answered: ["Answered", "답변함"],
  permission: ["Needs your say-so", "승인이 필요해요"],
  question: ["A question for you", "질문이 있어요"],

  start: ["Start talking", "대화 시작"],
  takeOver: ["Talk from here", "여기서 말하기"],
  resume: ["Resume talking", "대화 이어가기"],
  starting: ["Getting ready…", "준비 중…"],
  listening: ["Listening", "듣고 있어요"],
  hearing: ["Hearing you", "말씀하세요"],
  thinking: ["Working", "작업 중"],
  speaking: ["Speaking", "말하는 중"],
  asking: ["Your answer?", "답변 대기 중"],
  muted: ["Muted", "음소거"],
  dozing: ["Dozing", "쉬는 중"],
  noMicrophone: ["No microphone", "마이크 없음"],
  queued: ["{count} queued", "{count}개 대기"],
  talk: ["Hold to talk (Alt+T)", "누르고 말하기 (Alt+T)"],
  mute: ["Mute (Alt+M)", "음소거 (Alt+M)"],
  end: ["Turn microphone and voice off", "마이크와 음성 끄기"],
  stop: ["Stop the work (Esc)", "작업 멈추기 (Esc)"],
  message: ["Message", "메시지"],
  typeHere: ["Type a request or an answer", "요청이나 답변을 입력하세요"],
  send: ["Send", "보내기"],

  reconnecting: ["Reconnecting. Work that was running goes on.", "다시 연결하는 중이에요. 하던 작업은 계속돼요."],
  full: ["Too many pages are open. Close one.", "열린 페이지가 너무 많아요. 하나를 닫아 주세요."],
  refused: [
    "sayso does not know this address. Start it with --proxy and the address.",
    "sayso가 모르는 주소예요. --proxy와 이 주소를 넣어 시작하세요.",
  ],
  insecure: [
    "A browser allows the microphone only over HTTPS or on localhost. You can still type.",
    "브라우저는 HTTPS나 localhost에서만 마이크를 허용해요. 입력은 할 수 있어요.",
  ],
  blocked: [
    "The microphone is blocked. Allow it in the browser's settings for this site, then start again.",
    "마이크가 차단되어 있어요. 브라우저의 사이트 설정에서 허용한 뒤 다시 시작하세요.",
  ],
  missing: [
    "No microphone could be opened. You can listen and type.",
    "마이크를 열 수 없어요. 듣고 입력하는 것은 할 수 있어요.",
  ],
  elsewhere: ["Another tab or device has the microphone.", "다른 탭이나 기기에서 마이크를 쓰고 있어요."],
  unheard: [
    "The connection dropped while you were speaking. If I missed it, please say it again.",
    "말씀하시는 동안 연결이 끊겼어요. 제가 놓쳤다면 다시 말씀해 주세요.",
  ],
  stalled: ["The sound was interrupted.", "소리가 끊겼어요."],
  audioFailed: ["The voice could not start: {reason}", "음성을 시작하지 못했어요: {reason}"],
  tooLong: ["That is over 100,000 bytes. Shorten it.", "100,000바이트가 넘어요. 줄여 주세요."],
  tooMany: ["Too much is waiting for the connection.", "연결을 기다리는 메시지가 너무 많아요."],

  plan: ["Plan", "계획"],
  readAgain: ["Read it again", "다시 읽기"],
  step: ["Step {number}", "{number}단계"],
  moveUp: ["Move step {number} up", "{number}단계 위로"],
  moveDown: ["Move step {number} down", "{number}단계 아래로"],
  remove: ["Remove step {number}", "{number}단계 빼기"],
  addStep: ["Add a step", "단계 추가"],
  unnumbered: ["Have the plan read again to number the new steps.", "새 단계에 번호를 붙이려면 계획을 다시 읽으세요."],

  stale_request: [
    "Not stopped, since newer work has begun. Press it again to stop that.",
    "새 작업이 시작되어 멈추지 않았습니다. 그 작업을 멈추려면 다시 누르세요.",
  ],
  stale_question: ["That question is no longer open.", "이미 닫힌 질문입니다."],
  stale_plan: [
    "Not changed, since the plan has been closed or read out anew.",
    "계획이 닫혔거나 새로 읽혀서 바꾸지 않았습니다.",
  ],

  room: ["Room", "대화방"],
  agent: ["Agent", "에이전트"],
  model: ["Model", "모델"],
  project: ["Project", "프로젝트"],
  automatic: ["Automatic", "자동"],
  team: ["Team board", "팀 보드"],
  everyone: ["everyone", "모두"],
  user: ["you", "나"],
  architect: ["architect", "아키텍트"],
  developer: ["developer", "개발자"],
  verifier: ["verifier", "검증자"],
  board_task: ["task", "작업"],
  board_design: ["design", "설계"],
  board_question: ["question", "질문"],
  board_answer: ["answer", "답변"],
  board_result: ["result", "결과"],
  board_check: ["check", "검사"],
  board_pass: ["pass", "통과"],
  board_fail: ["fail", "실패"],
  board_remark: ["remark", "의견"],
  board_fallback: ["fallback", "대체"],
  board_note: ["note", "메모"],
  board_ending: ["ending", "종료"],
  routing: ["Routing", "라우팅"],
  pendingCount: ["{count} pending", "미정 {count}개"],
  pending: ["pending", "미정"],
  keep: ["Keep", "유지"],
  keepRow: ["Keep {name} on {phase}", "{name} 페이즈를 {phase}(으)로 유지"],
  phaseOf: ["Phase of {name}", "{name} 페이즈"],
  phase: ["Phase", "페이즈"],
  effort: ["Effort", "강도"],
  skill: ["skill", "스킬"],
  thisProject: ["this project", "이 프로젝트"],
  thisMachine: ["set in config.toml", "config.toml에서 지정"],
  ownModel: ["the agent's own", "에이전트 기본"],
  latency: ["Latency", "지연 시간"],
  median: ["median {time}", "중앙값 {time}"],
  seconds: ["{count} s", "{count}초"],
  chart: ["Last word to first audio in the last {count} spoken turns", "최근 {count}번의 마지막 말부터 첫 음성까지"],
  noTimings: [
    "Spoken turns are timed here, from your last word to the first audio.",
    "말이 끝난 뒤 첫 음성까지 걸린 시간이 여기에 나와요.",
  ],
  stages: ["End of turn|Dispatch|Agent|Voice", "말 끝 감지|전달|에이전트|음성"],
  thisDevice: ["This device", "이 기기"],
  halfDuplex: ["Half duplex", "반이중"],
  halfDuplexHelp: [
    "Deaf while speaking, for when it hears itself",
    "자기 목소리를 들을 때 켜세요. 말하는 동안 듣지 않아요",
  ],
  language: ["Page language", "페이지 언어"],
  theme: ["Appearance", "화면 모드"],
  light: ["Light", "밝게"],
  dark: ["Dark", "어둡게"],
};

export const LANGUAGES = [
  ["en", "English"],
  ["ko", "한국어"],
];

export const language = () => document.documentElement.lang;

export const knows = (name) => Object.hasOwn(WORDS, name);

export function words(name, slots = {}) {
  const column = LANGUAGES.findIndex(([code]) => code === language());
  return WORDS[name][column].replace(/\{(\w+)\}/g, (_, slot) => slots[slot]);
}

/** Words the fixed parts of the page. */
export function setLanguage(code) {
  document.documentElement.lang = LANGUAGES.some(([known]) => known === code) ? code : "en";
  for (const node of document.querySelectorAll("[data-text], [data-label], [data-placeholder]")) {
    const { text, label, placeholder } = node.dataset;
    if (text) node.textContent = words(text);
    if (label) node.setAttribute("aria-label", words(label));
    if (label && node.matches("button")) node.title = words(label);
    if (placeholder) node.placeholder = words(placeholder);
  }
}
