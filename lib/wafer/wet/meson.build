subdir('etchant')
