include ../../tools/assignment.mk
