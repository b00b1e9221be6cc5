sources += files('etchant.c', 'preset_tables.c', 'site_table.c', 'undercut.c', 'wave.c')
