# The folder is a KLayout package as it stands. Installed, it also knows where the libraries are.
package_dir = get_option('datadir') / 'surfsim/klayout'
install_data('grain.xml', install_dir: package_dir, install_tag: 'runtime')
foreach folder : ['pymacros', 'python']
  install_subdir(
    folder,
    install_dir: package_dir,
    exclude_directories: 'surfsim_klayout/__pycache__',
    install_tag: 'runtime',
  )
endforeach

relative_path = 'import os, sys; print(os.path.relpath(sys.argv[2], sys.argv[1]), end="")'
configure_file(
  input: 'library_folders.txt.in',
  output: 'library_folders.txt',
  configuration: {
    'FROM_PACKAGE': run_command(python, '-c', relative_path, prefix / package_dir, libdir, check: true).stdout(),
    'IN_FULL': libdir,
  },
  install_dir: package_dir,
  install_tag: 'runtime',
)
