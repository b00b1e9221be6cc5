/* For programs that use models.h outside a scenario: a plain round_own(), and its end. Each defines
 * round_require() itself. */
#ifndef TEST_FAULTS_OWNED_H
#define TEST_FAULTS_OWNED_H

/* The latest first. */
void destroy_owned(void);

#endif
