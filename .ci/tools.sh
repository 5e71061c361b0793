# Sourced by .ci/run: puts Chromium, bubblewrap, age, Python and actionlint on PATH.

packages=()
command -v chromium > /dev/null || command -v google-chrome > /dev/null || packages+=(chromium)
command -v bwrap > /dev/null || packages+=(bubblewrap)
command -v nsenter > /dev/null || packages+=(util-linux)
command -v age > /dev/null || packages+=(age)
python3 -m ensurepip --version > /dev/null 2>&1 || packages+=(python3-venv)
if ((${#packages[@]} > 0)); then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${packages[@]}" > /dev/null
fi

tools="${XDG_CACHE_HOME:-$HOME/.cache}/conduct-ci"
PATH="$PATH:$tools/bin"
if ! command -v actionlint > /dev/null; then
  command -v micromamba > /dev/null || { echo "Install actionlint, or micromamba to fetch it with." >&2; exit 1; }
  micromamba create -y -q -p "$tools" -c conda-forge actionlint
fi
