"""Cursor's default ignore list, as documented in August 2026. `.git/` stands apart, as nothing lifts it."""

_FILES = """
    package-lock.json pnpm-lock.yaml yarn.lock composer.lock Gemfile.lock bun.lockb .env*
"""
_EXTENSIONS = """
    lock bak tmp bin exe dll so lockb qwoff isl csv pdf doc xls xlsx ppt pptx odt ods odp odg odf sxw
    sxc sxi sxd sdc jpg jpeg png gif bmp tif mp3 wav wma ogg flac aac mp4 mov wmv flv avi zip tar gz 7z
    rar tgz dmg iso cue mdf mds vcd toast img apk msi cab tar.gz tar.xz tar.bz2 tar.lzma tar.Z tar.sz
    lzma ttf otf pak woff woff2 eot webp vsix rmeta rlib parquet svg
"""
_FOLDERS = """
    .svn .hg .egg-info .venv node_modules __pycache__ .next .nuxt .cache .sass-cache .gradle .DS_Store
    .ipynb_checkpoints .pytest_cache .mypy_cache .tox .bzr .lock-wscript .Python .jupyter .history .yarn
    .yarn-cache .eslintcache .parcel-cache .cache-loader .nyc_output .node_repl_history .pnp.js .pnp
"""

DEFAULT_PATTERNS = (
    *_FILES.split(),
    *(f"*.{extension}" for extension in _EXTENSIONS.split()),
    *(f"{folder}/" for folder in _FOLDERS.split()),
)
