remote_sources = files('client.c', 'frames.c', 'proxy.c', 'request.c')
