# shellcheck shell=sh
# Shared by the launchers, which set $root to the top of the checkout or package.
: "${root:?}"

# shellcheck disable=SC2034 # the launchers print it
NO_NODE='cannot find Node 20.19 or later. Install it, or add to tmux.conf: set -g @panelog-node /path/to/node'

is_usable_node() {
  case $("$1" --version 2>/dev/null) in
  v20.19.* | v20.[2-9][0-9].* | v2[1-9].* | v[3-9][0-9].*) return 0 ;;
  *) return 1 ;;
  esac
}

# A tmux server often starts without the PATH that a version manager sets up in the shell.
find_node() {
  data=${XDG_DATA_HOME:-$HOME/.local/share}
  for node in "${PANELOG_NODE-}" "$(command -v node)" \
    "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node "${XDG_CONFIG_HOME:-$HOME/.config}"/nvm/versions/node/*/bin/node \
    "${MISE_DATA_DIR:-$data/mise}"/installs/node/*/bin/node "${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/nodejs/*/bin/node \
    "${FNM_DIR:-$data/fnm}"/node-versions/*/installation/bin/node "$HOME"/.fnm/node-versions/*/installation/bin/node \
    "$HOME/Library/Application Support/fnm"/node-versions/*/installation/bin/node "$HOME"/.volta/tools/image/node/*/bin/node \
    "$HOME"/.nix-profile/bin/node "${HOMEBREW_PREFIX:-/opt/homebrew}"/bin/node "${HOMEBREW_PREFIX:-/opt/homebrew}"/opt/node@*/bin/node \
    /home/linuxbrew/.linuxbrew/bin/node /usr/local/bin/node /usr/local/opt/node@*/bin/node; do
    if [ -x "$node" ] && is_usable_node "$node"; then return 0; fi
  done
  return 1
}

# Puts tmux on PATH. A terminal app may have started the server by its full path, so the server's own program comes first.
find_tmux() {
  if command -v tmux >/dev/null 2>&1; then return 0; fi
  server=${TMUX-}
  server=${server%,*}
  server=${server##*,}
  program=$(command -p readlink "/proc/$server/exe" || command -p ps -o comm= -p "$server" 2>/dev/null)
  for folder in "${program%/*}" "${HOMEBREW_PREFIX:-/opt/homebrew}/bin" /usr/local/bin /opt/local/bin \
    /home/linuxbrew/.linuxbrew/bin "$HOME/.nix-profile/bin" /usr/bin; do
    case $folder in /*) ;; *) continue ;; esac
    if [ -x "$folder/tmux" ]; then export PATH="$PATH:$folder" && return 0; fi
  done
  return 1
}

# A package from npm has no lock file, and its sources never change.
is_built() {
  [ -f "$root/dist/cli.js" ] || return 1
  [ -f "$root/package-lock.json" ] || return 0
  [ -z "$(cd "$root" && find src web package-lock.json scripts/build.mjs -type f -newer dist/cli.js)" ]
}

is_installed() {
  [ -f "$root/package-lock.json" ] || return 0
  [ -f "$root/node_modules/.package-lock.json" ] &&
    [ -z "$(find "$root/package-lock.json" -newer "$root/node_modules/.package-lock.json")" ]
}

# Installs and builds with $node, one process at a time. All output goes to stderr.
build() (
  lock=$root/.cache/build.lock
  if ! mkdir -p "$root/.cache" 2>/dev/null || [ ! -w "$root/.cache" ]; then
    echo "panelog: $root is not yours to write. Build it once as its owner: sudo $root/scripts/panelog --version" >&2
    exit 1
  fi
  until ln -s "$$" "$lock" 2>/dev/null; do
    if holder=$(readlink "$lock") && ! kill -0 "$holder" 2>/dev/null; then rm -f "$lock"; else sleep 1; fi
  done
  trap 'rm -f "$lock"' EXIT
  if is_built; then exit 0; fi

  cd "$root" || exit 1
  PATH=$(dirname "$node"):$PATH
  if [ -x node_modules/.bin/vitest ]; then scope=--include=dev; else scope=--omit=dev; fi
  { is_installed || npm ci "$scope" --ignore-scripts --no-audit --no-fund --global=false; } >&2 && "$node" scripts/build.mjs >&2
)

# Installs Debian packages when root, and otherwise says how.
install_packages() {
  if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null 2>&1; then
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
    return
  fi
  installer='sudo apt-get install'
  if [ "$(uname)" = Darwin ]; then installer='brew install'; fi
  printf 'Some programs are missing. Install them with:\n  %s %s\n' "$installer" "$*" >&2
  return 1
}
