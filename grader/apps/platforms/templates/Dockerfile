FROM debian:13
COPY . /strand
RUN bash /strand/setup.sh && rm -rf /var/lib/apt/lists/*
CMD ["/strand/entrypoint"]
