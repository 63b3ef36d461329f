#!/usr/bin/env bash
# Checks out origin's branch gh-pages in a new folder, adds the built site to it, and pushes.
# Usage: scripts/archive.sh FOLDER [options of publish.js]
set -euo pipefail
pages=$1
export GIT_{AUTHOR,COMMITTER}_NAME="Unmix releases" GIT_{AUTHOR,COMMITTER}_EMAIL="releases@unmix.invalid"

# A failed listing ends the script, so it is never taken for a first release.
existing=$(git ls-remote --heads origin gh-pages)
if [ -n "$existing" ]; then
  git fetch origin gh-pages
  start=FETCH_HEAD
else
  start=$(git commit-tree -m "Start the archive" "$(git mktree </dev/null)")
fi
git worktree add --detach "$pages" "$start"

node "$(dirname "$0")/publish.js" "$@"
git -C "$pages" add --all
git -C "$pages" diff --cached --quiet || git -C "$pages" commit --quiet --message "Publish a release"
git -C "$pages" push origin HEAD:refs/heads/gh-pages
