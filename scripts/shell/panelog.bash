# shellcheck shell=bash disable=SC2016,SC2089,SC2090,SC2128,SC2178,SC2179
# Reports each command to panelog's daemon as it starts and ends. docs/shells.md has the format. Runs on bash 3.2.
# As a string, PROMPT_COMMAND names the first element of what may be an array.
if [[ -n ${TMUX-} && -n ${TMUX_PANE-} && $- == *i* ]]; then
  _panelog_file=${TMUX%,*}
  _panelog_file=${_panelog_folder-}/${_panelog_file##*,}-${TMUX_PANE#%}
  _panelog_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
  # The bytes that wait for the daemon, and those of the running command's report: 0 at a prompt.
  _panelog_waiting=${_panelog_waiting-0} _panelog_running=${_panelog_running-0}
  _panelog_null=/dev/null _panelog_code=0 _panelog_last='' _panelog_listening='' _panelog_trapped='' _panelog_begun=''
  (umask 077 && : >>"$_panelog_file") 2>/dev/null

  # This goes before the user's own hooks, and hands them $?, $_ and PIPESTATUS as they were. The redirection is
  # expanded while BASH_COMMAND is still the user's.
  _panelog_first_hook='{ _panelog_end "$_"; } 2>"${_panelog_null#"x${_panelog_last:=$BASH_COMMAND}"}"
_panelog_restore "$_"'
  _panelog_last_hook='_panelog_listen "${_panelog_trapped:-$(trap -p DEBUG)}"'
  _panelog_once_hook='_panelog_begin "${_panelog_begun:-$(trap -p DEBUG)}"'
  # This reports a start, and expands to nothing. Being no command, it leaves the shell's state alone.
  _panelog_on_start='${_panelog_null:0:$((_panelog_running = $(_panelog_start) + 0, 0))}'

  _panelog_may_write() { [[ -w $_panelog_file && ! -e $_panelog_file.hidden ]]; }
  _panelog_has_ps0() { ((_panelog_version >= 404)) && shopt -q promptvars; }
  _panelog_has_preexec() { [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; }
  _panelog_needs_trap() { ! _panelog_has_ps0 && ! _panelog_has_preexec; }
  _panelog_exit_with() { return "$1"; }
  _panelog_restore() { return "$_panelog_code"; }

  # Runs in a subshell, and prints the size of its report. Takes the command's text, if the caller knows it.
  # shellcheck disable=SC2120
  _panelog_start() {
    local code=$? time=${EPOCHREALTIME:--} text=${1-} known=text
    # A completion or a key binding sets off the DEBUG trap too.
    if [[ -z $text && -n ${COMP_LINE-}${READLINE_POINT-} ]]; then return "$code"; fi
    if _panelog_may_write; then
      [[ -n $text ]] || _panelog_read_history
      text=${text:0:16000}
      printf 'v2 start %s %s %s %s\0%s\0%s\0\n' "$$" "$time" "$code" "$known" "$PWD" "$text" >>"$_panelog_file"
    fi
    echo $((50 + ${#PWD} + ${#text}))
    return "$code"
  } 2>/dev/null

  # Sets `text` and `known`. fc skips the line that has just been entered, so if it lists the newest entry, history did
  # not take that line.
  _panelog_read_history() {
    local both number
    both=$(
      builtin fc -l -1
      printf '\037'
      HISTTIMEFORMAT='' builtin history 1
    )
    text=${both#*$'\037'}
    number=${text:0:20}
    number=${number%%[0-9][ *]*}
    number=${text:0:${#number}+1}
    text=${text:${#number}+2}
    if [[ -z $text || :$SHELLOPTS: != *:history:* ]]; then
      known=nothing text=''
    # With no other rule in force, a line is only left out for being the same as that entry.
    elif [[ $both == "${number// /}"[!0-9]* && (${HISTCONTROL-} == *ignore[sb]* || -n ${HISTIGNORE-}) ]]; then
      known=previous
    fi
  }

  _panelog_end() {
    _panelog_code=$? _panelog_statuses=("${PIPESTATUS[@]}") _panelog_argument=${1-}
    local last=${_panelog_last:0:500}
    # A command in parentheses sets off no DEBUG trap.
    if [[ $_panelog_running == 0 && -n $_panelog_listening && $_panelog_entry != "$(builtin history 1)" ]]; then
      _panelog_running=$(_panelog_start) last=''
    fi
    _panelog_report "$_panelog_code" "$last"
    _panelog_prepare_restore
    _panelog_attach
  } 2>/dev/null

  # Takes the exit code, and the last simple command that ran.
  _panelog_report() {
    if _panelog_may_write; then
      [[ -s $_panelog_file ]] || _panelog_waiting=0
      _panelog_waiting=$((_panelog_waiting + _panelog_running + 50 + ${#2}))
      if ((_panelog_waiting > 262144)); then
        : >|"$_panelog_file"
        _panelog_waiting=0
      fi
      if ((_panelog_running > 0)); then
        printf 'v2 end %s %s %s -\0%s\0\n' "$$" "${EPOCHREALTIME:--}" "$1" "$2"
      else
        printf 'v2 prompt %s\n' "$$"
      fi >>"$_panelog_file"
    fi
    _panelog_running=0 _panelog_last='' _panelog_listening=''
  } 2>/dev/null

  # Only a pipeline can set PIPESTATUS, and only an alias can put one on the next line of PROMPT_COMMAND.
  _panelog_prepare_restore() {
    local pipeline="_panelog_exit_with $_panelog_code" last=${_panelog_statuses[${#_panelog_statuses[@]} - 1]}
    [[ ${PROMPT_COMMAND-} == *"$_panelog_first_hook"* ]] || return 0
    if [[ $PROMPT_COMMAND != "$_panelog_first_hook" && (-o pipefail || $_panelog_code == "$last") ]]; then
      printf -v pipeline '_panelog_exit_with %s "$_" | ' "${_panelog_statuses[@]}"
      pipeline=${pipeline% | }
    fi
    # A failure must not set off the ERR trap a second time.
    if ((_panelog_code != 0)); then pipeline+=' "$_" && :'; fi
    # shellcheck disable=SC2139
    alias _panelog_restore="unalias _panelog_restore; : \"\$_panelog_argument\"; $pipeline"
  }

  # At every prompt, since a tool that is loaded later can move or drop a hook.
  _panelog_attach() {
    if _panelog_has_preexec; then
      _panelog_detach "$_panelog_first_hook"
      [[ " ${preexec_functions[*]-} " == *' _panelog_preexec '* ]] || preexec_functions+=(_panelog_preexec)
      if [[ " ${precmd_functions[*]-} " != *' _panelog_end '* ]]; then
        precmd_functions=(_panelog_end ${precmd_functions[@]+"${precmd_functions[@]}"})
        _panelog_has_ps0 || precmd_functions+=(_panelog_listen)
      fi
    elif [[ ${PROMPT_COMMAND-} != "$_panelog_first_hook"* ]]; then
      _panelog_detach "$_panelog_first_hook"
      PROMPT_COMMAND=$_panelog_first_hook${PROMPT_COMMAND:+;$PROMPT_COMMAND}
    fi
    if _panelog_has_ps0; then
      [[ ${PS0-} == *"$_panelog_on_start"* ]] || PS0=$_panelog_on_start${PS0-}
    elif _panelog_needs_trap && [[ $PROMPT_COMMAND != *"$_panelog_last_hook" ]]; then
      _panelog_detach "$_panelog_last_hook"
      PROMPT_COMMAND+=$'\n'$_panelog_last_hook
    fi
    export -n PS0 PROMPT_COMMAND
  }

  # Takes a hook out of PROMPT_COMMAND, with the separator after it.
  _panelog_detach() {
    [[ ${PROMPT_COMMAND-} == *"$1"* ]] || return 0
    local before=${PROMPT_COMMAND%%"$1"*} after=${PROMPT_COMMAND#*"$1"}
    after=${after#"${after%%[! ]*}"}
    case $after in
    '') before=${before%$'\n'} ;;
    [\;$'\n']*) after=${after:1} ;;
    *) after=": $after" ;;
    esac
    PROMPT_COMMAND=$before$after
  }

  # For bash-preexec, and for atuin, which runs a line that was picked from history inside a key binding.
  _panelog_preexec() {
    if ((_panelog_running == 0)); then _panelog_running=$(($(_panelog_start "${READLINE_POINT:+$1}") + 0)); fi
  }

  # Without PS0, a command starts at the first DEBUG trap after the prompt's last hook, which is this one. It takes
  # the user's own trap, which a function cannot see.
  _panelog_listen() {
    local theirs=${1-}
    if [[ -z $_panelog_trapped && $theirs != *_panelog_* ]] && _panelog_needs_trap; then
      theirs=${theirs#trap -- }
      eval "theirs=${theirs% DEBUG}"
      # No command of ours, since in bash 3.2 a trap's commands overwrite PIPESTATUS. The second pattern never matches.
      # shellcheck disable=SC2064
      trap "case \$BASH_COMMAND in _panelog_* | \"_panelog_\${_panelog_listening[_panelog_running]:+$_panelog_on_start}\") ;;
*) $theirs
;; esac" DEBUG
    fi
    _panelog_trapped=1 _panelog_entry=$(builtin history 1) _panelog_listening=1
  }

  # Runs at the first prompt, when the whole rc file has been read.
  _panelog_begin() {
    local code=$? index rest hooks=${PROMPT_COMMAND-}
    [[ -z $_panelog_begun ]] || return "$code"
    _panelog_begun=1
    _panelog_detach "$_panelog_once_hook"
    if ((_panelog_version >= 501)); then
      for index in "${!PROMPT_COMMAND[@]}"; do
        # Reading the rc file again can shift the old first element up, and put its hooks in the new one as well.
        rest=${PROMPT_COMMAND[index]#"$_panelog_once_hook"}
        rest=${rest#"$_panelog_first_hook";}
        if ((index > 0)) && [[ $rest != "${PROMPT_COMMAND[index]}" && $PROMPT_COMMAND == *"$rest"* ]]; then
          unset 'PROMPT_COMMAND[index]'
        fi
      done
    fi
    _panelog_attach

    if _panelog_needs_trap && [[ $hooks != *"$_panelog_once_hook" ]]; then
      # The hooks that follow would pass for a command, so of the first command only the end is reported.
      _panelog_running=1
      return "$code"
    fi
    _panelog_report "$code" ''
    _panelog_has_ps0 || _panelog_listen "$1"
    # bash-preexec has just begun to wait for the user's command, and took this hook for it.
    if declare -F __bp_interactive_mode >/dev/null; then __bp_interactive_mode; fi
  }
  declare -ft _panelog_begin _panelog_listen

  # From 5.1, a later element of the array outlives an assignment to PROMPT_COMMAND further down the rc file.
  if ((_panelog_version >= 501)); then
    PROMPT_COMMAND[0]=${PROMPT_COMMAND-}
    PROMPT_COMMAND+=("$_panelog_once_hook")
  else
    PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}$_panelog_once_hook
  fi
fi
