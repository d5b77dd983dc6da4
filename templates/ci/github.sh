# shellcheck shell=bash
# What pipeline.sh asks of GitHub.

api_url() { echo "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY"; }
api_header() { echo "Authorization: Bearer $GITHUB_TOKEN"; }
own_user() { echo 'github-actions[bot]'; }
check_format() { echo github; }
event() { jq --exit-status --raw-output "$1" "$GITHUB_EVENT_PATH"; }

pull_request() { event .number; }
# The checkout is a trial merge, whose first parent is the target branch.
review_base() { git rev-parse --short HEAD^; }
dangers_are_accepted() { event 'any(.pull_request.labels[]; .name == "danger-accepted")' >/dev/null; }

# The token of a fork's pull request may not write.
can_comment() { [[ $(event .pull_request.head.repo.full_name) == "$GITHUB_REPOSITORY" ]]; }
comments_of() { echo "issues/$1/comments"; }

# write_comment NUMBER ID: with an empty ID, a new one.
write_comment() {
  if [[ -n $2 ]]; then api PATCH "issues/comments/$2"; else api POST "$(comments_of "$1")"; fi
}

is_by_hand() { [[ $GITHUB_EVENT_NAME == workflow_dispatch ]]; }
merged_pull_requests() { api GET "commits/$1/pulls" | jq '.[] | select(.merged_at) | .number'; }

# The commit of the last run on this branch that applied, or found nothing to apply.
last_applied() {
  local workflow=${GITHUB_WORKFLOW_REF%@*} trigger
  for trigger in push workflow_dispatch; do
    api GET "actions/workflows/${workflow##*/}/runs?branch=$GITHUB_REF_NAME&event=$trigger&status=success&per_page=1"
  done | jq --raw-output --slurp '[.[].workflow_runs[]] | max_by(.run_number).head_sha // empty'
}
