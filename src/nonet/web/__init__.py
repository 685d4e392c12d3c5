"""The local page. Its scripts are in `page/`, and each of its questions is a job in `server.JOBS`."""
