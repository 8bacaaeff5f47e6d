project('savefs', 'c',
  version: '1.0.0',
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
    # Callbacks have the parameters that GLib and libfuse give them.
    '-Wno-unused-parameter'),
  language: 'c')

if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

root = include_directories('.')
glib = dependency('glib-2.0', version: '>= 2.72', include_type: 'system')
fuse = dependency('fuse3', version: '>= 3.12', include_type: 'system')

subdir('formats')
subdir('fs')

savefs = executable('savefs', program_sources,
  dependencies: [tree, fuse],
  install: true)

if get_option('tests')
  subdir('tests')
endif
