//! Clients of other systems, where they only look, or build on this machine.

use super::Form;
use super::Kind::Worker;

const GH: &str = "-[c] -R=name -L= -s= -l= -S= -A= -a= -B= -H= -b= -q= -w= --repo=name --json= --jq= --limit= --state= --label= \
    --search= --author= --assignee= --base= --head= --branch= --status= --workflow= --job= --comments --name-only --patch --log \
    --log-failed --required --watch --exit-status --draft --color=";
const DOCKER: &str =
    "-[aqst] -n= -f= --all --quiet --no-trunc --filter= --format= --tail= --since= --timestamps --no-color --no-stream";
const KUBECTL: &str = "-[A] -n= -l= -c= -o=name --namespace= --selector= --container= --output=name --all-namespaces --tail= --since= \
    --previous --show-labels --sort-by= --field-selector= --no-headers --timestamps";

#[rustfmt::skip]
pub(super) const FORMS: &[Form] = &[
    Worker.form("gh", "pr|issue|run|release|repo|workflow|label view|list|diff|checks|status", &[GH], "name"),
    Worker.form("docker podman", "ps|images|inspect|stats", &[DOCKER], "name…"),
    Worker.form("docker podman", "logs", &["-[ft] -n= --tail= --since= --follow --timestamps"], "name"),
    Worker.form("docker podman", "compose ps|logs", &["-[aft] --tail= --since= --follow --no-color"], "name…"),
    Worker.form("docker podman", "build", &["-q -t= -f=in --tag= --file=in --target=name --build-arg= --platform= --progress= --no-cache --pull"], "in"),
    Worker.form("kubectl", "get|describe|logs|top|explain", &[KUBECTL], "name…").after("-n= --namespace="),
    Worker.form("terraform tofu", "init|plan|validate", &["-no-color -input= -backend= -upgrade -var= -var-file=in -target= -out=built"], ""),
    Worker.form("terraform tofu", "fmt", &["-check -diff -recursive"], "formatted…"),
];
