project('savefs', 'c',
  version: '2.0.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DFUSE_USE_VERSION=35',
  '-DSAVEFS_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion', '-Wformat=2', '-Wmissing-prototypes', '-Wshadow', '-Wstrict-prototypes',
    '-Wvla', '-Wno-sign-conversion', '-Wno-missing-field-initializers',
    # Named constants are enums, also where they weigh a double.
    '-Wno-enum-float-conversion',
    # Callbacks have the parameters that GLib and libfuse give them.
    '-Wno-unused-parameter'),
  language: 'c')

root = include_directories('.')
glib = dependency('glib-2.0', version: '>= 2.72', include_type: 'system')
yaml = dependency('yaml-0.1', include_type: 'system')
zlib = dependency('zlib', include_type: 'system')
zstd = dependency('libzstd', version: '>= 1.4', include_type: 'system')
lzma = dependency('liblzma', include_type: 'system')
expat = dependency('expat', include_type: 'system')
csv = cc.find_library('csv', has_headers: 'csv.h')
bzip2 = cc.find_library('bz2', has_headers: 'bzlib.h')
nettle = dependency('nettle', version: '>= 3.4', include_type: 'system')
math = cc.find_library('m', required: false)
fuse = dependency('fuse3', version: '>= 3.10', include_type: 'system')

subdir('formats')
subdir('fs')

savefs = executable('savefs', program_sources,
  dependencies: [commands, fuse],
  install: true)

configure_file(
  input: 'fs/cli/system/mount.fuse.savefs.in',
  output: 'mount.fuse.savefs',
  configuration: {'BINDIR': get_option('prefix') / get_option('bindir')},
  install_dir: get_option('sbindir'),
  install_mode: 'rwxr-xr-x')
install_data('fs/cli/system/savefs.bash',
  rename: 'savefs',
  install_dir: get_option('datadir') / 'bash-completion/completions')
# Debian's zsh looks in vendor-completions under /usr, and in site-functions under /usr/local.
install_data('fs/cli/system/savefs.zsh',
  rename: '_savefs',
  install_dir: get_option('datadir') / 'zsh'
    / (get_option('prefix') == '/usr' ? 'vendor-completions' : 'site-functions'))

subdir('docs')
subdir('tests')
