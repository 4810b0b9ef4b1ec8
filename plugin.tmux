#!/bin/sh
# Binds the keys and starts the daemon. Whatever can take time runs in the background, so tmux starts as fast as ever.
root=$(CDPATH='' cd -P -- "$(dirname "$0")" && pwd)
# shellcheck source=scripts/lib.sh
. "$root/scripts/lib.sh"

option() {
  tmux show-options -gqv "$1"
}

# tmux reads single quotes as sh does.
quote() {
  printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

# While tmux.conf is being read no client has attached yet, so a message waits a little for one.
say() {
  message=$(printf 'panelog: %s' "${1#panelog: }" | tr '\n' ' ' | sed 's/#/##/g; s/%/%%/g')
  for _ in 1 2 3; do
    clients=$(tmux list-clients -F '#{client_name}') || return
    if [ -n "$clients" ]; then break; fi
    sleep 1
  done
  tmux display-message -d 8000 "$message"
}

bind_popup() { # option, default key, description, arguments
  key=$(option "$1")
  case $key in [Oo][Ff][Ff] | [Nn][Oo][Nn][Ee]) return ;; esac
  if [ -z "$key" ]; then
    key=$2
    # Asked for one key, tmux 3.7 prints nothing.
    case $(tmux list-keys -T prefix 2>/dev/null | sed -n "/^bind-key[ r-]* -T prefix  *$key /p") in
    '' | */scripts/popup*) ;;
    *) problems="$problems prefix+$key is taken: set $1 to another key." && return ;;
    esac
  fi
  # display-popup expands no formats, so run-shell -C puts the pane's id in.
  command="exec $(quote "$root/scripts/popup") $(quote "$node") -S $(quote "$socket") $4"
  command=$(quote "$command" | sed 's/#/##/g')
  tmux bind-key -N "$3" -T prefix "$key" run-shell -C "display-popup -E -w 94% -h 92% $command' #{pane_id}'" ||
    problems="$problems $1 is not a key that tmux knows: $key."
}

start() {
  if [ -z "$node" ]; then say "$no_node" && return; fi
  if ! is_built; then
    say 'installing and building in the background…' &
    if ! output=$(build 2>&1); then
      wait
      say "the build failed; run $root/scripts/panelog to see why. $(echo "$output" | tail -n 1)"
      return
    fi
    wait
    news='ready.'
  fi
  output=$("$node" "$root/dist/cli.js" -S "$socket" start 2>&1) || news=$output
  if [ -n "$news$problems" ]; then say "$news$problems"; fi
}

find_tmux || { echo 'panelog: cannot find tmux. Add its folder to PATH in tmux.conf, with set-environment -g.' && exit 1; }
case $(tmux -V) in
'tmux '[12].* | 'tmux 3.'[01] | 'tmux 3.'[01][a-z]) tmux display-message 'panelog needs tmux 3.2 or later.' && exit 0 ;;
esac

socket=$(tmux display-message -p '#{socket_path}') || exit 1
problems=
news=
no_node=$NO_NODE
node=$(option @panelog-node | sed "s|^~/|$HOME/|")
if [ -z "$node" ]; then
  find_node || node=
elif ! is_usable_node "$node"; then
  no_node="@panelog-node must be Node 20.19 or later, and $node is not."
  node=
fi

bind_popup @panelog-key H "panelog: this pane's history" ''
bind_popup @panelog-overview-key O 'panelog: all panes' --overview
# tmux waits for its pipe to close, and dash keeps a copy of what a function's own redirections replace.
(exec </dev/null >/dev/null 2>&1 && start) &
