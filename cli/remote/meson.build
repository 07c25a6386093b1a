remote_sources = files('client.c', 'frames.c', 'proxy.c', 'replay.c', 'request.c')
