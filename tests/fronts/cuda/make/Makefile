# A project as it would be written for nvcc.
CC = nvcc
FLAGS = -std=c++17 -O3 -gencode arch=compute_80,code=compute_80 --use_fast_math -lineinfo -Xcompiler -Wall,-fPIC,-fno-tree-sink \
        -Xptxas=-v --default-stream per-thread -DUNUSED=1,START=40

app: main.o libsums.a host.o plain.o
	$(CC) $(FLAGS) main.o host.o plain.o -L. -lsums -lcudart -o $@

libsums.a: sums.o
	$(CC) -lib $< -o $@

host.o: host.cpp
	$(CC) $(FLAGS) -c $<

plain.o: plain.c
	$(CC) -O2 -c $<

%.o: %.cu
	$(CC) $(FLAGS) -MMD -dc $< -o $@
