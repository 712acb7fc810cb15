FROM python:3.13-slim

ENV PORT=8000 PYTHONUNBUFFERED=1
WORKDIR /app

COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt

COPY app.py ./
COPY forest forest
COPY templates templates
COPY static static
COPY datasets datasets
RUN python -m compileall -q forest

USER 10001
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
  CMD ["python", "-c", "import os, urllib.request as web; web.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz')"]

# This runs gunicorn, on $PORT.
CMD ["python", "-m", "forest", "serve", "--host", "0.0.0.0"]
