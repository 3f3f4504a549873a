//! Builders, test runners, linters and package managers.
//!
//! Left out are flags that name another program, a registry or a file of settings, or that reach beyond the project.

use super::Form;
use super::Kind::{Local, Other, Worker};

const CARGO: &str = "-[qvr] -p= -j= -F= --package= --workspace --all --exclude= --lib --bins --bin= --tests --test= --benches --bench= \
    --examples --example= --all-targets --features= --all-features --no-default-features --release --profile= --target=name \
    --locked --frozen --offline --quiet --verbose --jobs= --color= --message-format= --manifest-path=in --target-dir=built \
    --keep-going --timings";
const CARGO_TEST: &str = "-- -E= --doc --no-run --no-fail-fast --nocapture --no-capture --show-output --exact --ignored \
    --include-ignored --skip= --test-threads= --list --format=";
const PYTEST: &str = "-[vqxsl] -k= -m= -n= -r= -p=disabled -W= --verbose --quiet --exitfirst --maxfail= --tb= --lf --ff --sw --last-failed \
    --failed-first --co --collect-only --durations= --no-header --no-summary --disable-warnings --showlocals --capture= --color= \
    --ignore=in --deselect= --cov? --cov-report=name --cov-branch --cov-fail-under= --no-cov --timeout= --log-cli-level= \
    --strict-markers --doctest-modules --junitxml=built --junit-xml=built";
/// Also what `npm test --` may pass on.
const JS_TEST: &str = "-- -[iu] -t= -g= --run --coverage? --verbose --silent --bail? --ci --runInBand --watch? --watchAll? --no-watch \
    --no-coverage --passWithNoTests --testNamePattern= --testPathPattern= --testPathPatterns= --grep= --reporter=name --project=name \
    --maxWorkers= --workers= --timeout= --testTimeout= --retries= --update --updateSnapshot --detectOpenHandles --forceExit \
    --no-color --changed --onlyChanged --listTests --list --recursive --exit";
const JS_LINT: &str = "--fix --quiet --cache --ext= --max-warnings= --format=name --noEmit --check";
const WORKSPACES: &str =
    "-[rs] -w=name -F= -C=in --workspace=name --workspaces --filter= --prefix=in --silent --if-present";
const NPM_INSTALL: &str = "-[DEP] --save --save-dev --save-exact --dev --no-save --frozen-lockfile --immutable --legacy-peer-deps \
    --ignore-scripts --no-audit --no-fund --prefer-offline --offline --package-lock-only --omit= --production --dry-run";
const SCRIPTS: &str = "test*|lint*|build*|check*|typecheck|type-check|format*|fmt";
const DOTNET: &str = "-c= -v= --configuration= --verbosity= --filter= --no-build --no-restore --nologo";
const GO: &str = "-[vxn] -race -short -cover -failfast -json -benchmem -trimpath -run= -skip= -bench= -count= -timeout= -tags= -p= \
    -parallel= -covermode= -coverpkg= -coverprofile=built -o=built";
const PIP: &str = "-[qvU] -r=in -e=in -c=in --requirement=in --editable=in --upgrade --quiet --no-deps --no-cache-dir --outdated \
    --format= --dry-run";
const PYTHON_PROJECT: &str = "-[qvDU] -G= --dev --group= --extra= --with= --all-extras --all-groups --frozen --locked --no-root \
    --no-interaction --no-dev --tree --outdated";
const COMPILERS: &str = "cc c++ gcc g++ clang clang++ rustc javac esbuild sass";

#[rustfmt::skip]
pub(super) const FORMS: &[Form] = &[
    Worker.form("cargo", "fetch", &[CARGO], "").after("+stable +nightly"),
    Local.form("cargo", "build|check|doc", &[CARGO, "--no-deps --document-private-items"], "").after("+stable +nightly"),
    Local.form("cargo", "test|bench", &[CARGO, CARGO_TEST], "text…").after("+stable +nightly"),
    Local.form("cargo", "nextest run|list", &[CARGO, CARGO_TEST], "text…"),
    Local.form("cargo", "clippy", &[CARGO, "-- -D= -W= -A= --no-deps --fix --allow-dirty --allow-staged"], "").after("+stable +nightly"),
    Local.form("cargo", "fmt", &["-- -[qv] -p= --all --check"], "formatted…").after("+stable +nightly"),
    Worker.form("cargo", "run", &[CARGO], ""),
    Local.form("cargo", "tree|metadata", &[CARGO, "-d -i= -e= --depth= --duplicates --invert= --no-deps --format-version="], ""),
    Worker.form("cargo", "add|remove|update|search|info", &[CARGO, "--dev --build --optional --dry-run --precise="], "name…"),
    Local.form("rustfmt gofmt", "", &["-[lwds] --check --edition="], "formatted…"),

    Local.form("pytest", "", &[PYTEST], "in…"),
    Local.form("unittest", "", &["-[vqfb] -k= -s=in -p= -t=in"], "in…"),
    Worker.form("tox", "", &["-[qvp] -e=name"], ""),
    Local.form("mypy pyright pylint flake8", "", &["-[vq] -p=name --strict --ignore-missing-imports --show-error-codes --pretty \
        --no-error-summary --check-untyped-defs --max-line-length= --select= --ignore= --disable= --errors-only --statistics"], "in…"),
    Local.form("black isort", "", &["-[qv] -l= --check --check-only --diff --line-length= --profile="], "formatted…"),
    Local.form("ruff", "check|format", &["-[qv] --fix --check --diff --select= --extend-select= --ignore= --statistics \
        --output-format= --line-length= --no-cache"], "formatted…"),
    Worker.form("pip pip3", "install|list|show|freeze|check", &[PIP], "name…"),
    Worker.form("uv", "pip install|list|show|freeze|check", &[PIP], "name…"),
    Worker.form("uv poetry pdm", "add|remove|install|sync|lock|show|tree|check", &[PYTHON_PROJECT], "name…"),
    Other.form("pip pip3", "uninstall", &["-y"], "name…"),
    Other.form("uv", "pip uninstall", &[], "name…"),

    Local.form("vitest jest mocha", "", &[JS_TEST], "in…"),
    Local.form("playwright", "test", &[JS_TEST], "in…"),
    Local.form("eslint", "", &[JS_LINT], "formatted…"),
    Local.form("prettier", "", &["-[cwl] --check --write --list-different --ignore-unknown --log-level="], "formatted…"),
    Local.form("biome", "check|format|lint|ci", &["--write --fix"], "formatted…"),
    Local.form("tsc vue-tsc", "", &["-b -p=in --build --project=in --noEmit --pretty --strict --skipLibCheck --incremental \
        --outDir=built --outFile=built"], "in…"),
    Local.form("vite next", "build|lint", &["--mode=name"], ""),
    Local.form("node", "--test", &["--test-name-pattern= --test-only"], "in…"),
    Local.form("npm pnpm yarn bun", SCRIPTS, &[WORKSPACES, JS_TEST, JS_LINT], "in…").after(WORKSPACES),
    Local.form("npm pnpm yarn bun", "run test*|lint*|build*|check*|typecheck|type-check|format*|fmt", &[WORKSPACES, JS_TEST, JS_LINT], "in…")
        .after(WORKSPACES),
    Worker.form("npm pnpm yarn bun", "install|i|ci|add|update|remove|rm|uninstall|prune|dedupe", &[WORKSPACES, NPM_INSTALL], "name…")
        .after(WORKSPACES),
    Worker.form("npm pnpm yarn bun", "list|ls|outdated|view|info|why|explain", &[WORKSPACES, "--depth= --json --all"], "name…"),
    Worker.form("npm pnpm yarn bun", "audit", &["--json --omit= --audit-level="], ""),
    Local.form("deno", "check|fmt|lint|test", &["--check --filter="], "formatted…"),

    Local.form("go", "build|test|vet|fmt|list|doc", &[GO, "-m"], "in…"),
    Worker.form("go", "get", &["-u"], "name…"),
    Worker.form("go", "mod tidy|download|verify|graph|why", &["-v"], "name…"),
    Local.form("golangci-lint", "run", &["-v --fix --timeout="], "in…"),

    Local.form("rspec", "", &["-b -e= -t= -f=name --example= --tag= --format=name --fail-fast --seed= --only-failures"], "in…"),
    Local.form("rubocop", "", &["-[aA] --autocorrect --only="], "formatted…"),
    Local.form("rails", "test", &["-v -n="], "in…"),
    Local.form("phpunit pest", "", &["--filter= --testsuite= --group= --testdox --stop-on-failure"], "in…"),
    Worker.form("bundle composer", "install|add|require|remove|check|list|show|outdated", &["--dev --no-dev --no-interaction"], "name…"),
    Worker.form("dotnet", "restore", &[DOTNET], "in"),
    Local.form("dotnet", "build|test|format", &[DOTNET], "in"),
    Local.form("swift", "build|test", &["-v -c= --filter= --parallel"], ""),
    Local.form("zig", "build|test|fmt", &["--check --summary="], "in"),
    Local.form("mix", "compile|format|test", &["--only= --failed --trace --stale --check-formatted --warnings-as-errors"], "formatted…"),
    Local.form("ctest", "", &["-[VN] -j? -R= -E= -L= --output-on-failure --rerun-failed --test-dir=in"], ""),
    Local.form("shellcheck", "", &["-x -e= -s= -S="], "in…"),
    Worker.form("make just", "*", &["-[skB] -# -j? -C=in"], "").after("-j? -C=in"),
    Worker.form("gradle gradlew", "*", &["-[qi] --tests= --info --stacktrace --offline --no-daemon --continue --console="], ""),
    Worker.form("mvn mvnw", "*", &["-[qBoe] -am -pl= -Dtest= -DskipTests"], "").after("-[qBoe] -am -pl="),
    Other.form(COMPILERS, "", &["-o=built -d=built --outfile=built --outdir=built"], "in…"),
    Other.form("clang-format", "", &["-i --dry-run"], "formatted…"),
];
