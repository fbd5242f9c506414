FROM python:3.12-slim
ENV PYTHONUNBUFFERED=1 TOMORI_DATA_DIR=/data
# For the names on rank cards.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd --uid 1000 tomori && install -d -o tomori -m 700 /data
USER tomori
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["tomori", "serve", "--host", "0.0.0.0"]
