//! Aider and Gemini take a project's `.env` into their own environment. Most such files have nothing to do with them.

/// Names, where `*` stands for any beginning or ending.
const STEERING: &str = "\
    AIDER_* LITELLM_* OPENCLAW_* GEMINI_CLI_* GEMINI_SANDBOX* GEMINI_TELEMETRY_* GEMINI_SYSTEM_MD GEMINI_WRITE_* \
    CODE_ASSIST_* SANDBOX SANDBOX_ENV SANDBOX_FLAGS SANDBOX_MOUNTS SANDBOX_PORTS BUILD_SANDBOX SEATBELT_PROFILE \
    *_API_BASE AWS_CONFIG_FILE AWS_ENDPOINT_URL AWS_ENDPOINT_URL_BEDROCK* GOOGLE_CLOUD_UNIVERSE_DOMAIN \
    GOOGLE_EXTERNAL_ACCOUNT_* GCE_METADATA_* AZURE_AUTHORITY_HOST \
    HTTP_PROXY HTTPS_PROXY ALL_PROXY SSL_VERIFY SSL_CERT_FILE SSL_CERT_DIR SSLKEYLOGFILE *_CA_BUNDLE NODE_EXTRA_CA_CERTS \
    NODE_TLS_REJECT_UNAUTHORIZED \
    PATH HOME XDG_* SHELL BASH_ENV BASH_FUNC_* ZDOTDIR PROMPT_COMMAND SHELLOPTS PS4 EDITOR VISUAL PAGER BROWSER *_ASKPASS \
    LD_* DYLD_* GCONV_PATH OPENSSL_CONF NODE_OPTIONS NODE_PATH NPM_CONFIG_* PYTHONPATH PYTHONHOME PYTHONSTARTUP \
    PYTHONUSERBASE PYTHONWARNINGS PYTHONBREAKPOINT PIP_* PERL5* RUBYOPT RUBYLIB JAVA_TOOL_OPTIONS \
    GIT_CONFIG* GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_EXEC_PATH GIT_SSH* GIT_PAGER GIT_EDITOR GIT_EXTERNAL_DIFF \
    GIT_PROXY_COMMAND GIT_TEMPLATE_DIR GIT_TRACE* GIT_PYTHON_*";
/// An address of one of these is where a key and the conversation go.
const SERVICES: &str = "OPENAI_* ANTHROPIC_* GEMINI_* GOOGLE_GEMINI_* GOOGLE_VERTEX_* VERTEX* AZURE_OPENAI_* AZURE_AI_* \
    AWS_BEDROCK_* OPENROUTER_* DEEPSEEK_* MISTRAL_* GROQ_* XAI_* CO_API_* COHERE_* OLLAMA_* HF_* HUGGINGFACE_* \
    GITHUB_COPILOT_* WATSONX_* WX_* WML_* COMETAPI_* DATAROBOT_* GIGACHAT_* GRADIENT_AI_*";
const ADDRESSES: &str = "*_URL *_URI *_HOST *_ENDPOINT *_PROXY";
/// Bundlers give these to a web page, and no agent reads them.
const FOR_A_PAGE: &str = "NEXT_PUBLIC_* NUXT_* VITE_* VUE_APP_* REACT_APP_* EXPO_PUBLIC_* PUBLIC_* GATSBY_*";

pub(super) fn steer_an_agent(env_file: &str) -> bool {
    let assignments = env_file.split(['\n', '\r']).filter_map(|line| line.split_once(['=', ':']));
    let names = assignments.filter(|(name, _)| !name.trim_start().starts_with('#'));
    names.filter_map(|(name, _)| name.split_whitespace().last()).any(|name| {
        let name = name.trim_matches(['"', '\'', '\u{feff}']).to_uppercase();
        !is_in(FOR_A_PAGE, &name) && (is_in(STEERING, &name) || is_in(SERVICES, &name) && is_in(ADDRESSES, &name))
    })
}

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|entry| match entry.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == entry,
    })
}
