io_sources += files(
  'crew.c',
  'devices.c',
  'fingerprint.c',
  'journal.c',
  'ledger.c',
  'ranks.c',
  'runner.c',
)
