-- Earlier formats skipped a shared file's lesson and place, so each file is read again.
UPDATE shared_files SET provisional = 1;
UPDATE shared_folders SET signature = NULL;
