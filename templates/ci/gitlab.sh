# shellcheck shell=bash
# What pipeline.sh asks of GitLab. The variable GITLAB_TOKEN must hold a project access token with the scope `api`.

api_url() { echo "$CI_API_V4_URL"; }
api_header() { echo "Authorization: Bearer ${GITLAB_TOKEN:?must hold a project access token}"; }
own_user() { api GET user | jq --raw-output .username; }
check_format() { echo human; }

pull_request() { echo "$CI_MERGE_REQUEST_IID"; }
# Where the checkout is a trial merge, that is against the target branch. Otherwise it is the branch as it was pushed.
review_base() { git rev-parse --short "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"; }
dangers_are_accepted() { [[ ,${CI_MERGE_REQUEST_LABELS:-}, == *,danger-accepted,* ]]; }

# A fork's pipeline has none of this project's variables.
can_comment() { [[ -n ${GITLAB_TOKEN:-} ]]; }
comments_of() { echo "projects/$CI_PROJECT_ID/merge_requests/$1/notes"; }

# write_comment NUMBER ID: with an empty ID, a new one.
write_comment() {
  if [[ -n $2 ]]; then api PUT "$(comments_of "$1")/$2"; else api POST "$(comments_of "$1")"; fi
}

is_by_hand() { [[ $CI_PIPELINE_SOURCE == web ]]; }

merged_pull_requests() {
  api GET "projects/$CI_PROJECT_ID/repository/commits/$1/merge_requests" | jq '.[] | select(.state == "merged") | .iid'
}

# The commit of the last job that applied, or found nothing to apply.
last_applied() {
  api GET "projects/$CI_PROJECT_ID/deployments?environment=$CI_ENVIRONMENT_NAME&status=success&order_by=id&sort=desc&per_page=1" |
    jq --raw-output '.[0].sha // empty'
}
